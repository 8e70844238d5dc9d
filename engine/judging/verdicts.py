"""Verdicts in a player's words, for what only a camera sees."""

from __future__ import annotations

from collections.abc import Sequence

from engine import reasons
from engine.judging.story import Ruling, Story
from engine.moves import Move, Reason
from engine.names import place_name, robot_name
from engine.phrases import Phrase, say, say_count
from engine.pieces import Cell, Color, neighbour
from engine.verdict import Outcome, Verdict

_WRONG_WAYS = (Reason.NOT_STRAIGHT, Reason.STOPPED_SHORT, Reason.THROUGH_WALL, Reason.THROUGH_ROBOT)


def ruled(story: Story, ruling: Ruling, moves: Sequence[Move]) -> Verdict:
    puzzle, moves = story.attempt.puzzle, moves[: ruling.number]
    if ruling.reason is Reason.REACHED:
        return reasons.success(moves)
    if ruling.reason is Reason.GAVE_UP:
        return _put_back(story, moves)
    if ruling.reason not in _WRONG_WAYS:
        return reasons.illegal_slide(puzzle, story.attempt.rules, moves, ruling.reason)
    message, cell = _wrong_way(story, ruling, moves[-1])
    message = message.filled(
        number=len(moves), robot=robot_name(ruling.robot), place=place_name(puzzle.board, cell)
    )
    return Verdict(Outcome.FAILURE, ruling.reason, message, tuple(moves), cell, len(moves))


def unfinished(story: Story, moves: Sequence[Move]) -> Verdict:
    puzzle = story.attempt.puzzle
    if moves and moves[-1].end == puzzle.goal.cell:
        return reasons.wrong_robot(puzzle, moves)
    return reasons.gave_up(moves)


def unsure_of_move(story: Story, moves: Sequence[Move], number: int) -> Verdict:
    move = moves[number - 1]
    message = say(
        "Move {number}: the camera could not see well enough how {robot} moved {place}.",
        number=number,
        robot=robot_name(move.robot),
        place=place_name(story.attempt.puzzle.board, move.end),
    )
    return Verdict(Outcome.UNSURE, Reason.NOT_SEEN, message, tuple(moves), move.end, number)


def unsure_of_robot(moves: Sequence[Move], robot: Color) -> Verdict:
    message = say("The camera could not see where {robot} ended up.", robot=robot_name(robot))
    return Verdict(Outcome.UNSURE, Reason.NOT_SEEN, message, tuple(moves))


def unsure(moves: Sequence[Move]) -> Verdict:
    message = say("The camera could not follow all of this try.")
    return Verdict(Outcome.UNSURE, Reason.NOT_SEEN, message, tuple(moves))


def broken_off(moves: Sequence[Move]) -> Verdict:
    message = say("The recording breaks off before the try is over.")
    return Verdict(Outcome.UNSURE, Reason.NOT_SEEN, message, tuple(moves))


def no_move() -> Verdict:
    return Verdict(Outcome.UNSURE, Reason.NOT_SEEN, say("The camera saw no move."), ())


def _put_back(story: Story, moves: Sequence[Move]) -> Verdict:
    if moves and moves[-1].end == story.attempt.puzzle.goal.cell:
        return reasons.wrong_robot(story.attempt.puzzle, moves)
    message = say("A robot was put back on its marker, which gives up the try.")
    return Verdict(Outcome.FAILURE, Reason.GAVE_UP, message, tuple(moves))


def _wrong_way(story: Story, ruling: Ruling, move: Move) -> tuple[Phrase, Cell]:
    """The sentence, and the cell that it speaks of."""
    course, board = ruling.course, story.attempt.puzzle.board
    if course is None:
        if move.seen:
            return say("Move {number}: {robot} did not go in a straight line, and ended {place}."), move.end
        return say(
            "Move {number}: {robot} ended {place}, where no legal moves could have taken it."
        ), move.end
    obstacle = course.cells[course.lawful]
    if ruling.reason is Reason.THROUGH_ROBOT:
        return say("Move {number}: {robot} went through another robot {place}."), obstacle
    if ruling.reason is Reason.THROUGH_WALL:
        if obstacle in board.barriers and obstacle != course.slide.end:
            return say("Move {number}: {robot} went through the barrier {place}."), obstacle
        return say("Move {number}: {robot} went through the wall {place}."), obstacle
    cells = course.lawful - course.cells.index(move.end)
    if board.is_blocked(obstacle, course.slide.heading):
        return say_count(
            "Move {number}: {robot} stopped {count} cell short of the wall {place}.",
            "Move {number}: {robot} stopped {count} cells short of the wall {place}.",
            cells,
        ), obstacle
    return say_count(
        "Move {number}: {robot} stopped {count} cell short of the robot {place}.",
        "Move {number}: {robot} stopped {count} cells short of the robot {place}.",
        cells,
    ), neighbour(obstacle, course.slide.heading)
