"""The table sets the board, the robots or the chip right."""

from collections.abc import Mapping

from engine.board import Goal
from engine.errors import RefusedError
from engine.game import commands, refusals
from engine.game.draft import Draft
from engine.game.position import add_correction, displaced, position_in, present_position, set_start
from engine.game.rounds import require_in_pile, start_round
from engine.game.state import TRYING, Position
from engine.names import chip_name
from engine.phrases import say
from engine.pieces import ROBOT_COLORS, Cell, Color


def correct(draft: Draft, command: commands.Correct) -> None:
    if not (command.board or command.robots or command.target or command.cell):
        raise RefusedError("nothing_to_correct", say("Say which piece is wrong."))
    has_round = draft.game.open_round or command.of_round is not None
    if command.target and has_round and not (command.board or command.robots):
        draft.describe(say("The chip is corrected: {chip}.", chip=chip_name(command.target)))
    if command.of_round is not None and draft.any_round(command.of_round).ending:
        _correct_earlier_chip(draft, command)
        return
    if command.board or command.robots:
        _correct_position(draft, command)
    if command.target and draft.game.open_round is None:
        start_round(draft, commands.StartRound(command.target))
    elif command.target:
        require_in_pile(draft.game, command.target)
        draft.change_round(chip=command.target, goal=draft.round.start.goal(command.target))
        draft.change_live(used_chip=command.target)
        add_correction(draft, chip=command.target)
    if command.cell:
        chip = draft.round.chip
        if chip is None:
            raise RefusedError("no_chip", say("Say which chip is up first."))
        draft.describe(say("The target is corrected."))
        draft.change_round(goal=Goal(command.cell, chip.color))


def _correct_earlier_chip(draft: Draft, command: commands.Correct) -> None:
    played, chip = draft.any_round(command.of_round), command.target
    if chip is None or command.board or command.robots:
        raise RefusedError("round_over", say("In a round that is over, only the chip can be corrected."))
    goal = Goal(command.cell, chip.color) if command.cell else played.start.goal(chip)
    if (chip, goal) != (played.chip, played.goal):
        draft.change_round(played.id, chip=chip, goal=goal, shortest=None)


def _correct_position(draft: Draft, command: commands.Correct) -> None:
    playing, named = draft.game.open_round, command.robots or {}
    old = playing.start if playing else present_position(draft.game, draft.live)
    robots = {robot: cell for robot, cell in {**old.robots, **named}.items() if cell}
    if len(set(robots.values())) < len(robots):
        raise RefusedError("cell_taken", say("Another robot stands there. Move that one first."))
    settled = {*named, *(["board"] if command.board else [])}
    new = Position(command.board or old.board, robots, old.unsure - settled)
    if new.board and any(cell in new.board.barriers for cell in named.values()):
        raise RefusedError("cell_taken", say("A robot cannot stand on a barrier."))
    draft.describe(say("The board is corrected.") if command.board else say("A robot is corrected."))
    add_correction(draft, board=command.board, robots=_misread(draft, named))
    draft.change(position=new)
    if playing:
        set_start(draft, new)


def _misread(draft: Draft, robots: Mapping[Color, Cell | None]) -> Mapping[Color, Cell | None]:
    """During a try, the camera is not wrong to see a robot that has moved away from its start."""
    seen = draft.live.last_sight
    if seen is None or not (draft.game.phase in TRYING or (draft.game.open_round and draft.live.showing)):
        return robots
    start = draft.round.start.robots
    return {robot: cell for robot, cell in robots.items() if seen.robots.get(robot) == start.get(robot)}


def take_photograph(draft: Draft, command: commands.Photograph) -> None:
    game, seen = draft.game, command.seen
    draft.require_unfinished()
    if game.phase in TRYING and game.rounds[-1].start.board:
        raise refusals.round_in_play()
    draft.describe(say("The board is read from a photograph."))
    draft.change(position=position_in(seen))
    if game.open_round:
        set_start(draft, draft.game.position)
    # A chip that was just won may still lie in the centre.
    is_playable = seen.chip in game.pile and "chip" not in seen.unsure
    if is_playable and not (game.paused or game.options.draw_chips):
        correct(draft, commands.Correct(target=seen.chip))


def accept_position(draft: Draft, _: commands.AcceptPosition) -> None:
    game, playing = draft.game, draft.game.open_round
    seen = present_position(game, draft.live)
    shown = playing.start if playing else seen
    if shown.board is None:
        raise RefusedError("no_board", say("The referee knows no board yet."))
    board, robots = shown.board, dict(shown.robots)
    # Where a try left the robots is never the start.
    if playing and not (playing.current or playing.tries) and draft.live.sight:
        moved = displaced(game, draft.live)
        robots = {robot: cell for robot, cell in robots.items() if cell not in moved.values()} | moved
        board = seen.board if seen.board and "board" not in seen.unsure else board
    draft.describe(say("The position is confirmed."))
    doubted = _misread(draft, {robot: robots.get(robot) for robot in ROBOT_COLORS if robot in seen.unsure})
    if doubted or "board" in seen.unsure:
        add_correction(draft, board=board if "board" in seen.unsure else None, robots=doubted)
    draft.change(position=Position(board, robots))
    if playing:
        set_start(draft, draft.game.position)
