"""The game as a whole: settings, pauses, its end and the rematch."""

from engine.errors import RefusedError
from engine.game import commands
from engine.game.draft import Cue, Draft
from engine.game.events import Started
from engine.game.options import read_options
from engine.game.rounds import close_round, next_game
from engine.game.state import TRYING, Ending, Phase
from engine.phrases import say


def switch_on(draft: Draft, _: Started) -> None:
    """A clock that was running when the power went waits for the table."""
    game, playing = draft.game, draft.game.open_round
    draft.change_live(used_chip=game.rounds[-1].chip if game.rounds else None)
    if playing and (playing.hourglass or (game.phase in TRYING and game.options.try_seconds)):
        draft.change(paused=True)
    draft.change_live(paused_since_start=draft.game.paused)


def set_paused(draft: Draft, command: commands.SetPaused) -> None:
    draft.record(say("The game is paused.") if command.paused else say("The game goes on."), undoable=False)
    if draft.game.paused and not command.paused and draft.game.phase is Phase.BIDDING:
        draft.effects.append(Cue.START)
    if command.paused != draft.game.paused:
        draft.change_live(paused_since_start=False)
    draft.change(paused=command.paused)


def set_options(draft: Draft, command: commands.SetOptions) -> None:
    """What is chosen after the game is meant for the rematch, and takes nobody's win away."""
    game, options = draft.game, read_options(command.settings, draft.game.options)
    draft.change(options=options)
    draft.record(say("The settings are changed."))
    players = len(game.present)
    is_new_goal = (options.chips_to_win, options.goal(players)) != (
        game.options.chips_to_win,
        game.options.goal(players),
    )
    if is_new_goal and game.chips_to_win is not None and game.phase is not Phase.FINISHED:
        draft.change(chips_to_win=options.goal(players))


def end_game(draft: Draft, _: commands.EndGame) -> None:
    draft.require_unfinished()
    if not draft.game.rounds:
        raise RefusedError("not_started", say("The game has not begun."))
    draft.record(say("The game is ended."))
    draft.change(ended_early=True, paused=False)


def new_game(draft: Draft, command: commands.NewGame) -> None:
    draft.record(say("A new game begins."), undoable=False)
    draft.game = next_game(draft.game, keep_players=command.keep_players)
    draft.effects.append(Cue.READY)


def follow_score(draft: Draft) -> None:
    """Finish the game when it is won, and take it up again if a correction has undone that."""
    game = draft.game
    chips = {player.id: game.chips_of(player.id) for player in game.players}
    most = max(chips.values(), default=0)
    if game.ended_early or game.chips_left <= 0 or 0 < (game.chips_to_win or 0) <= most:
        if game.open_round:
            close_round(draft, Ending.SKIPPED)
        leaders = [p for p in game.players if chips[p.id] == most and (most or p.present)]
        if game.phase is not Phase.FINISHED and leaders:
            draft.effects.append(say("The game goes to {names}.", names=", ".join(p.name for p in leaders)))
        draft.change(phase=Phase.FINISHED, winners=tuple(player.id for player in leaders))
    else:
        resumed = Phase.BETWEEN if game.rounds else Phase.SETUP
        draft.change(phase=resumed if game.phase is Phase.FINISHED else game.phase, winners=())
