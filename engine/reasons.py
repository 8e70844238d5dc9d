"""Verdicts in a player's words."""

from collections.abc import Sequence
from dataclasses import replace

from engine.board import Puzzle
from engine.moves import Move, Reason
from engine.names import place_name, robot_name
from engine.phrases import Phrase, say, say_count
from engine.rules import Arrival, Rules
from engine.verdict import Outcome, Verdict


def success(moves: Sequence[Move]) -> Verdict:
    message = say_count(
        "The target was reached in {count} move.", "The target was reached in {count} moves.", len(moves)
    )
    return Verdict(Outcome.SUCCESS, Reason.REACHED, message, tuple(moves))


def over_bid(moves: Sequence[Move], bid: int) -> Verdict:
    message = say_count(
        "The bid was {count} move, and that did not reach the target.",
        "The bid was {count} moves, and they did not reach the target.",
        bid,
    )
    number = min(bid + 1, len(moves))
    return Verdict(Outcome.FAILURE, Reason.OVER_BID, message, tuple(moves), moves[number - 1].end, number)


def no_way_fits(moves: Sequence[Move], bid: int) -> Verdict:
    message = say_count(
        "The bid was {count} move, and no legal move fits where the robots were seen.",
        "The bid was {count} moves, and no legal way that short fits where the robots were seen.",
        bid,
    )
    return Verdict(Outcome.FAILURE, Reason.OVER_BID, message, tuple(moves), moves[-1].end, len(moves))


def gave_up(moves: Sequence[Move]) -> Verdict:
    message = say("The try ended before the target was reached.")
    return Verdict(Outcome.FAILURE, Reason.GAVE_UP, message, tuple(moves))


def wrong_robot(puzzle: Puzzle, moves: Sequence[Move]) -> Verdict:
    """The last of `moves` put another robot on the target."""
    message = say(
        "Move {number}: {robot} reached the target, but the chip asks for {wanted}.",
        number=len(moves),
        robot=robot_name(moves[-1].robot),
        wanted=robot_name(puzzle.goal.color),
    )
    return Verdict(Outcome.FAILURE, Reason.WRONG_ROBOT, message, tuple(moves), moves[-1].end, len(moves))


def illegal_slide(puzzle: Puzzle, rules: Rules, moves: Sequence[Move], fault: Reason) -> Verdict:
    """The last of `moves` has one of the faults that `Attempt.push` finds."""
    move = moves[-1]
    cell = move.end if fault in (Reason.DIRECT_ARRIVAL, Reason.ENDS_ON_BARRIER) else move.start
    message = _slide_fault(fault, rules).filled(
        number=len(moves), robot=robot_name(move.robot), place=place_name(puzzle.board, cell)
    )
    return Verdict(Outcome.FAILURE, fault, message, tuple(moves), cell, len(moves))


def _slide_fault(fault: Reason, rules: Rules) -> Phrase:
    if fault is Reason.DIRECT_ARRIVAL and rules.arrival is Arrival.AFTER_TURN:
        return say("Move {number}: {robot} reached the target without having turned a corner.")
    return {
        Reason.DIRECT_ARRIVAL: say("Move {number}: {robot} took the direct shot, and must go another way."),
        Reason.STRAIGHT_BACK: say("Move {number}: {robot} went straight back {place}."),
        Reason.BLOCKED: say("Move {number}: {robot} is blocked {place} and cannot go that way."),
        Reason.ENDS_ON_BARRIER: say("Move {number}: {robot} would stop on the barrier {place}."),
        Reason.ENDLESS: say("Move {number}: {robot} would go round the barriers for ever."),
        Reason.ENDS_AT_START: say("Move {number}: {robot} would end where it began."),
    }[fault]


def in_doubt(verdict: Verdict) -> Verdict:
    """The verdict rests on a position that was not read surely."""
    message = say("The referee was not sure of the start. {verdict}", verdict=verdict.message)
    return replace(verdict, outcome=Outcome.UNSURE, reason=Reason.NOT_SEEN, message=message)
