"""Judging known moves: typed, tapped, or seen before a correction. A push is a robot and a direction."""

from collections.abc import Sequence
from dataclasses import replace

from engine import reasons
from engine.board import Puzzle
from engine.errors import InputError
from engine.moves import Attempt, Move
from engine.names import robot_name
from engine.phrases import say
from engine.pieces import Color, Direction
from engine.rules import Rules
from engine.showings import End, Showing, not_followed
from engine.verdict import Outcome, Verdict


def robot_missing(robot: Color) -> InputError:
    message = say("There is no such robot on the board: {robot}.", robot=robot_name(robot))
    return InputError("robot_missing", message)


def judge_pushes(
    puzzle: Puzzle, rules: Rules, bid: int | None, pushes: Sequence[tuple[Color, Direction]]
) -> Verdict:
    """The verdict on a whole try, which stops at the target or at the first fault."""
    # `replayed` fills in the cells.
    typed = tuple(Move(robot, direction, (0, 0), (0, 0)) for robot, direction in pushes)
    showing = replayed(Showing("typed", 0.0, 0.0, typed), puzzle, rules, must_fit=False)
    verdict, moves = showing.verdict, showing.moves
    if verdict is None:
        is_on_target = moves and moves[-1].end == puzzle.goal.cell
        verdict = reasons.wrong_robot(puzzle, moves) if is_on_target else reasons.gave_up(moves)
    elif verdict.outcome is Outcome.UNSURE:
        raise robot_missing(moves[showing.spent].robot)
    return verdict if bid is None or len(verdict.moves) <= bid else reasons.over_bid(verdict.moves, bid)


def replayed(showing: Showing, puzzle: Puzzle, rules: Rules, *, must_fit: bool) -> Showing:
    """Push each robot as it was pushed. A seen move `must_fit`: it has to end where it was seen to end."""
    attempt, verdict = Attempt.begin(puzzle, rules), None
    moves: list[Move] = []
    end = End.CUT if showing.end is End.TARGET else showing.end
    for move in showing.moves:
        is_on_board = move.robot in puzzle.robots
        pushed = attempt.push(move.robot, move.direction) if move.direction and is_on_board else None
        if pushed is None or (must_fit and pushed.end != move.end):
            verdict = verdict or not_followed(showing.moves)
            return replace(showing, verdict=verdict, spent=len(moves), end=end)
        moves.append(pushed.move._replace(seen=move.seen))
        attempt = attempt.after(pushed)
        if pushed.fault and verdict is None:
            verdict = reasons.illegal_slide(puzzle, rules, moves, pushed.fault)
        if attempt.reached:
            verdict = verdict or reasons.success(moves)
            return replace(showing, moves=tuple(moves), verdict=verdict, spent=len(moves) - 1, end=End.TARGET)
    if verdict is None and end is End.PUT_BACK:
        verdict = reasons.gave_up(moves)
    # A camera's showing that was cut may have gone on unseen.
    spent = 0 if must_fit and end is End.CUT else len(moves)
    return replace(showing, moves=tuple(moves), verdict=verdict, spent=spent, end=end)
