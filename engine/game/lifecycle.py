"""The game as a whole: starting up, pauses, settings, the goal, its end and the rematch."""

from dataclasses import replace

from engine.errors import RefusedError
from engine.game import commands
from engine.game.draft import Cue, Draft
from engine.game.events import Started
from engine.game.options import read_options
from engine.game.players import new_key
from engine.game.rounds import leave_round, next_game
from engine.game.settling import settle
from engine.game.state import TRYING, Game, Phase
from engine.game.wording import NEW_GAME, PAUSED
from engine.phrases import say


def switch_on(draft: Draft, _: Started) -> None:
    """A clock that was running when the power went waits for the table."""
    game, playing = draft.game, draft.game.open_round
    draft.change_live(used_chip=game.rounds[-1].chip if game.rounds else None)
    if has_running_clock(game):
        draft.change(paused=True)
    sealed = frozenset(playing.bids if playing else ())
    draft.change_live(paused_since_start=draft.game.paused, sealed_bids=sealed)
    for player in game.players:
        if not player.key:
            draft.change_player(player.id, key=new_key(draft, player.id))


def has_running_clock(game: Game) -> bool:
    playing = game.open_round
    has_clock = playing and (playing.hourglass or (game.phase in TRYING and game.options.try_seconds))
    return bool(has_clock) and not game.paused


def set_paused(draft: Draft, command: commands.SetPaused) -> None:
    draft.describe(PAUSED if command.paused else say("The game goes on."), undoable=False)
    if draft.game.paused and not command.paused and draft.game.phase is Phase.BIDDING:
        draft.effects.append(Cue.START)
    if command.paused != draft.game.paused:
        draft.change_live(paused_since_start=False)
    draft.change(paused=command.paused)


def set_options(draft: Draft, command: commands.SetOptions) -> None:
    """What is chosen after the game is meant for the rematch, and takes nobody's win away."""
    game, options = draft.game, read_options(command.settings, draft.game.options)
    draft.change(options=options)
    draft.describe(say("The settings are changed."))
    old, players = game.options, len(game.present)
    is_new_goal = options.chips_to_win != old.chips_to_win or options.goal(players) != old.goal(players)
    if is_new_goal and game.chips_to_win is not None and game.phase is not Phase.FINISHED:
        _set_goal(draft)


def _set_goal(draft: Draft) -> None:
    players = len(draft.game.present)
    draft.change(chips_to_win=draft.game.options.goal(players), goal_players=players)


def follow_goal(draft: Draft) -> None:
    """The goal follows the number of players until the first chip is won."""
    game = draft.game
    if not game.rounds or game.phase is Phase.FINISHED:
        return
    if game.chips_to_win is None or not any(played.took_chip for played in game.rounds):
        _set_goal(draft)
    elif game.goal_players is None:
        draft.change(goal_players=len(game.present))


def goal_question(game: Game) -> str | None:
    """The id of the question whether to take another goal, since players have come or gone."""
    players = len(game.present)
    is_offered = game.goal_players not in (None, players) and game.options.goal(players) != game.chips_to_win
    return f"new_goal-{players}" if is_offered and players and game.phase is not Phase.FINISHED else None


def answer_goal(draft: Draft, *, accept: bool) -> None:
    draft.describe(say("The goal is changed.") if accept else say("The goal stays."))
    draft.change(goal_players=len(draft.game.present))
    if accept:
        _set_goal(draft)


def end_game(draft: Draft, _: commands.EndGame) -> None:
    draft.require_unfinished()
    if not draft.game.rounds:
        raise RefusedError("not_started", say("The game has not begun."))
    draft.describe(say("The game is ended."))
    draft.change(ended_early=True, paused=False)


def new_game(draft: Draft, command: commands.NewGame) -> None:
    draft.describe(NEW_GAME)
    draft.game = next_game(draft.game, keep_players=command.keep_players)
    draft.effects.append(Cue.READY)


def forget_history(draft: Draft, _: commands.ForgetHistory) -> None:
    draft.describe(say("The history is deleted."), undoable=False)
    draft.forgets = True
    if draft.game.phase is Phase.FINISHED:
        draft.game = next_game(draft.game, keep_players=True)


def follow_score(draft: Draft) -> None:
    """Finish the game when it is won, and take it up again if a correction has undone that."""
    game = draft.game
    most = max((game.chips_of(player.id) for player in game.players), default=0)
    if game.ended_early or game.chips_left <= 0 or 0 < (game.chips_to_win or 0) <= most:
        _finish(draft, most)
    elif draft.before.game.phase is Phase.FINISHED or game.phase is Phase.FINISHED:
        draft.change(winners=(), final_players=None)
        if game.phase is Phase.FINISHED:
            draft.change(phase=Phase.BETWEEN if game.rounds else Phase.SETUP)
        if game.rounds and game.rounds[-1].moved_on:
            draft.change_round(moved_on=False)
            settle(draft)


def _finish(draft: Draft, most: int) -> None:
    if draft.game.open_round:
        leave_round(draft)
    game = draft.game
    leaders = [player for player in game.players if most and game.chips_of(player.id) == most]
    if game.phase is not Phase.FINISHED and leaders:
        draft.effects.append(say("The game goes to {names}.", names=", ".join(p.name for p in leaders)))
    final = {player.id: player for player in game.participants}
    final |= {p.id: p for p in game.players if p.id not in final and game.chips_of(p.id)}
    winners = tuple(player.id for player in leaders)
    draft.game = replace(game, phase=Phase.FINISHED, winners=winners, final_players=tuple(final.values()))
