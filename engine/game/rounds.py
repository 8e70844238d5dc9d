"""Opening and closing rounds, and the chips."""

from dataclasses import replace
from random import Random

from engine.errors import RefusedError
from engine.game import commands, refusals
from engine.game.draft import Cue, Draft
from engine.game.position import corrected_sight, present_position, set_right
from engine.game.state import TRYING, Ending, Game, Hourglass, Phase, Position, Round
from engine.moves import Reason
from engine.names import chip_name
from engine.phrases import say
from engine.pieces import Chip

UNNAMED_ROUNDS_A_GAME = 50
"""A table that never enters a bid never finishes a game, so its rounds are filed in games of this many."""


def start_round(draft: Draft, command: commands.StartRound) -> None:
    require_in_pile(draft.game, command.target)
    _make_way(draft)
    set_right(draft, chip=command.target)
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
        draft.record(say("A chip is retired: {chip}.", chip=chip_name(chip)))
        draft.change(retired=draft.game.retired | {chip})
    draft.record(say("The chip is shuffled back."))
    close_round(draft, Ending.SKIPPED)


def retire_chip(draft: Draft, command: commands.RetireChip) -> None:
    game, chip = draft.game, command.target
    if not command.retire:
        draft.record(say("A chip is back in the game: {chip}.", chip=chip_name(chip)))
        draft.change(retired=game.retired - {chip})
    elif game.open_round and game.open_round.chip == chip:
        skip_chip(draft, commands.SkipChip(retire=True))
    else:
        require_in_pile(game, chip)
        require_spare_chip(game)
        draft.record(say("A chip is retired: {chip}.", chip=chip_name(chip)))
        draft.change(retired=game.retired | {chip})


def require_in_pile(game: Game, chip: Chip) -> None:
    if chip in game.retired:
        raise RefusedError("chip_retired", say("That chip was retired: {chip}.", chip=chip_name(chip)))
    if chip not in game.pile:
        raise RefusedError(
            "chip_already_won", say("That chip was already won: {chip}.", chip=chip_name(chip))
        )


def require_spare_chip(game: Game) -> None:
    """Rounds played with an unknown chip use up the pile without naming what left it."""
    if game.chips_left <= bool(game.open_round):
        raise RefusedError("no_chips_left", say("No chip is left in the pile."))


def is_replaceable(game: Game) -> bool:
    """Whether another chip may start a round now: nobody loses a bid by it."""
    return game.phase is not Phase.FINISHED and not (game.open_round and game.open_round.bids)


def _make_way(draft: Draft) -> None:
    draft.require_unfinished()
    draft.require_running()
    if not is_replaceable(draft.game):
        raise refusals.round_in_play()


def open_round(draft: Draft, chip: Chip | None) -> None:
    if chip:
        draft.record(say("A chip is turned up: {chip}.", chip=chip_name(chip)))
    if replaced := draft.game.open_round:
        close_round(draft, Ending.UNNAMED if replaced.pressed_at is not None else Ending.SKIPPED)
    if len(draft.game.rounds) >= UNNAMED_ROUNDS_A_GAME and not any(
        r.bids or r.winner for r in draft.game.rounds
    ):
        draft.game = next_game(draft.game, keep_players=True)
    game, start = draft.game, present_position(draft.game, draft.live)
    goal = start.goal(chip)
    clock = Hourglass(draft.now, draft.now + game.options.hourglass_seconds, extra=True)
    round_id = max(game.round_id, game.last_round_id) + 1
    opened = Round(round_id, draft.now, start, chip, goal, clock if game.options.practice else None)
    draft.change(rounds=(*game.rounds, opened), last_round_id=round_id, phase=Phase.THINKING)
    if len(game.present) >= 2:
        fix_goal(draft)
    if chip:
        draft.change_live(used_chip=chip)
        draft.effects += [Cue.READY, chip_name(chip)]


def fix_goal(draft: Draft) -> None:
    """A chip that lies face up before anyone has joined must not fix the goal, so this may come later."""
    game = draft.game
    if game.chips_to_win is None:
        draft.change(chips_to_win=game.options.goal(len(game.present)))


def close_round(draft: Draft, ending: Ending, winner: int | None = None) -> None:
    closing = draft.round
    if winner is not None:
        fix_goal(draft)
    draft.change_round(ending=ending, winner=winner, hourglass=None, current=None)
    draft.change(phase=Phase.BETWEEN, position=left_by(draft.game.rounds[-1]))
    draft.change_live(following=None)
    if closing.chip:
        draft.change_live(used_chip=closing.chip)
    if corrections := draft.game.corrections:
        moved = {r for r, cell in draft.game.position.robots.items() if cell != closing.start.robots[r]}
        draft.change(corrections=replace(corrections, pieces=corrections.pieces - moved))


def left_by(played: Round) -> Position:
    last = played.tries[-1].verdict if played.tries else None
    if last and last.reason is Reason.REACHED:
        return replace(played.start, robots={**played.start.robots, **{m.robot: m.end for m in last.moves}})
    if played.ending in (Ending.WON, Ending.UNNAMED):
        return replace(played.start, unsure=played.start.unsure | set(played.start.robots))
    return played.start


def next_game(game: Game, *, keep_players: bool) -> Game:
    return Game(
        number=game.number + 1,
        options=game.options,
        players=game.present if keep_players else (),
        last_player_id=game.last_player_id,
        position=game.position,
        corrections=game.corrections,
        rounds_before=game.round_id,
        last_round_id=game.last_round_id,
    )


def follow_chip(draft: Draft) -> None:
    """Start a round once the camera is sure of a chip that has changed or been away."""
    game, sight = draft.game, corrected_sight(draft.game, draft.live)
    if sight is None or "chip" in sight.unsure or sight.chip == draft.live.used_chip:
        return
    playing = game.open_round
    # With no names nobody says that all have failed, so a chip that comes back is the only sign.
    is_only_advising = playing and not playing.bids and game.phase in TRYING
    if playing is None or playing.chip is None or is_only_advising:
        draft.change_live(used_chip=None)
    elif playing.chip == sight.chip:
        return
    if game.options.draw_chips or game.paused or sight.chip is None or sight.chip not in game.pile:
        return
    if playing and playing.chip is None and playing.current is None:
        draft.change_round(chip=sight.chip, goal=playing.start.goal(sight.chip))
        draft.change_live(used_chip=sight.chip)
    elif is_replaceable(game):
        open_round(draft, sight.chip)
