"""Opening and leaving rounds, and the chips."""

from dataclasses import replace
from random import Random

from engine.game import commands, refusals
from engine.game.draft import Cue, Draft
from engine.game.places import learn_places
from engine.game.position import add_correction, corrected_sight, present_position
from engine.game.settling import settle
from engine.game.state import (
    TRYING,
    Awarded,
    Conditions,
    Game,
    Hourglass,
    Phase,
    Round,
    ShowingRecord,
    Source,
)
from engine.game.wording import CHIP_IS_OUT, NEW_GAME
from engine.names import chip_name
from engine.phrases import say
from engine.pieces import Chip
from engine.showings import End, Showing, not_followed
from engine.sightings import TableSeen

UNNAMED_ROUNDS_A_GAME = 50
"""A table that plays without names never finishes a game, so its rounds are filed in games of this many."""


def start_round(draft: Draft, command: commands.StartRound) -> None:
    require_in_pile(draft.game, command.target)
    draft.require_unfinished()
    draft.require_running()
    if draft.game.open_round and draft.game.open_round.bids:
        raise refusals.round_in_play()
    add_correction(draft, chip=command.target)
    open_round(draft, command.target)


def draw_chip(draft: Draft, _: commands.DrawChip) -> None:
    game, board = draft.game, present_position(draft.game, draft.live).board
    chips = [chip for chip in game.pile if board is None or board.goal(chip)] or list(game.pile)
    others = [chip for chip in chips if not game.open_round or chip != game.open_round.chip] or chips
    draft.require_unfinished()
    start_round(draft, commands.StartRound(Random(f"{draft.live.seed}-{game.round_id}").choice(others)))


def skip_chip(draft: Draft, command: commands.SkipChip) -> None:
    chip = draft.round.chip
    if command.retire and chip:
        _retire(draft, chip)
    draft.describe(say("The chip is shuffled back."))
    draft.change_round(awarded=Awarded())


def retire_chip(draft: Draft, command: commands.RetireChip) -> None:
    game, chip = draft.game, command.target
    if not command.retire:
        draft.describe(say("A chip is back in the game: {chip}.", chip=chip_name(chip)))
        draft.change(retired=game.retired - {chip})
    elif game.open_round and game.open_round.chip == chip:
        skip_chip(draft, commands.SkipChip(retire=True))
    else:
        require_in_pile(game, chip)
        # Rounds played with an unknown chip use up the pile without naming what left it.
        if game.chips_left <= bool(game.open_round):
            raise refusals.no_chips_left()
        _retire(draft, chip)


def _retire(draft: Draft, chip: Chip) -> None:
    draft.describe(say("A chip is retired: {chip}.", chip=chip_name(chip)))
    draft.change(retired=draft.game.retired | {chip})


def require_in_pile(game: Game, chip: Chip) -> None:
    if chip in game.retired:
        raise refusals.chip_retired(chip)
    if chip not in game.pile:
        raise refusals.chip_already_won(chip)


def is_untouched(played: Round) -> bool:
    """Whether nobody has bid, pressed or shown anything that counts."""
    is_asked = any(not question.optional for question in played.questions)
    return not (played.bids or played.tries or is_asked or played.pressed_at is not None or played.winner)


def leave_round(draft: Draft) -> None:
    """Close the latest round with what is known. Its open questions stay."""
    last = draft.game.last_round
    if last and (last.conditions or last.ending is None):
        draft.any_round(last.id)
        draft.change_round(moved_on=True)
        settle(draft)


def open_round(draft: Draft, chip: Chip | None) -> None:
    if chip:
        draft.describe(say("A chip is turned up: {chip}.", chip=chip_name(chip)))
    leave_round(draft)
    rounds = draft.game.rounds
    if len(rounds) >= UNNAMED_ROUNDS_A_GAME and not any(r.bids or r.took_chip for r in rounds):
        draft.game = next_game(draft.game, keep_players=True)
    game, start = draft.game, present_position(draft.game, draft.live)
    clock = Hourglass(draft.now, draft.now + game.options.hourglass_seconds, extra=True)
    round_id = max(game.round_id, game.last_round_id) + 1
    opened = Round(round_id, draft.now, start, chip, start.goal(chip), conditions=Conditions())
    opened = replace(opened, hourglass=clock) if game.options.practice else opened
    draft.change(rounds=(*game.rounds, opened), last_round_id=round_id, phase=Phase.THINKING)
    settle(draft)
    if chip:
        draft.change_live(used_chip=chip)
        draft.effects += [Cue.READY, chip_name(chip)]


def next_game(game: Game, *, keep_players: bool) -> Game:
    players = game.present if keep_players else ()
    places = learn_places(game.places, game.rounds)
    return Game(
        number=game.number + 1,
        options=game.options,
        players=players,
        last_player_id=game.last_player_id,
        position=game.position,
        corrections=game.corrections,
        rounds_before=game.round_id,
        last_round_id=game.last_round_id,
        places={player.id: places[player.id] for player in players if player.id in places},
    )


def drop_taken_chip(draft: Draft) -> None:
    """A chip that turns out to have been won earlier cannot be played again, unless that has begun."""
    playing = draft.game.open_round
    if playing and playing.chip and playing.chip not in draft.game.pile and is_untouched(playing):
        draft.change_round(draft.round.id, awarded=Awarded())
        settle(draft)


def follow_chip(draft: Draft) -> None:
    """Start a round once the camera is sure of a chip that has changed or been away, in any phase."""
    game, live, sight = draft.game, draft.live, corrected_sight(draft.game, draft.live)
    if sight is None or "chip" in sight.unsure:
        return
    is_turned_up = live.centre is not None and live.centre != (sight.chip,)
    draft.change_live(centre=(sight.chip,))
    if sight.chip == live.used_chip:
        return
    playing = game.open_round
    # With no bids nobody says that all have failed, so a chip that comes back is the only sign.
    is_only_advising = playing and not playing.bids and game.phase in TRYING
    if playing is None or playing.chip is None or is_only_advising:
        draft.change_live(used_chip=None)
    elif playing.chip == sight.chip:
        return
    if game.options.draw_chips or sight.chip is None:
        return
    if game.phase is Phase.FINISHED:
        if is_turned_up:
            draft.describe(NEW_GAME)
            draft.game = next_game(game, keep_players=True)
            open_round(draft, sight.chip)
    elif sight.chip not in game.pile:
        draft.effects += [Cue.DOUBT, CHIP_IS_OUT.filled(chip=chip_name(sight.chip))] * is_turned_up
    elif playing and playing.chip is None and not (playing.current or playing.tries):
        draft.change_round(chip=sight.chip, goal=playing.start.goal(sight.chip))
        draft.change_live(used_chip=sight.chip)
    # A chip that has lain there all along is another reading of this round's chip, and is asked about.
    elif is_turned_up or not (game.paused or (playing and playing.bids)):
        if playing:
            _note_unseen_way(draft, sight)
        draft.change(paused=False)
        open_round(draft, sight.chip)


def _note_unseen_way(draft: Draft, sight: TableSeen) -> None:
    """If the robot stands on the target and no showing says why, the table is asked about it."""
    playing = draft.round
    goal, last = playing.goal, playing.showings[-1].showing if playing.showings else None
    if goal is None or (last and last.end is not End.PUT_BACK):
        return
    arrived = {
        robot for robot, cell in sight.robots.items() if cell == goal.cell and robot not in sight.unsure
    }
    if any(goal.accepts(robot) and playing.start.robots.get(robot) != goal.cell for robot in arrived):
        showing = Showing(f"r{playing.id}-unseen", draft.now, draft.now, (), not_followed(()), end=End.TARGET)
        draft.put_record(playing.id, ShowingRecord(showing, Source.TABLE))
