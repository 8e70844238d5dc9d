"""Showings, and their verdicts: for a bid, or when they were not followed to their end.

A showing is what happens from the first robot leaving its start until the target is reached, all robots are
back, or the table moves on. It knows no bid and no player. The field names are stored in the journal.
"""

from dataclasses import dataclass
from enum import StrEnum

from engine import reasons
from engine.board import Puzzle
from engine.moves import Move, Reason, slide
from engine.phrases import say
from engine.verdict import Outcome, Verdict


class End(StrEnum):
    """How a showing ended."""

    TARGET = "target"  # The right robot stands on the target, by legal moves or not.
    PUT_BACK = "put_back"  # All robots are back on their starts.
    CUT = "cut"  # The table moved on, or the camera was lost.


@dataclass(frozen=True)
class Showing:
    """Times are capture times, in seconds."""

    id: str
    """Unique and safe as a file name. It also names the replay and the export."""
    begun_at: float
    """When the first robot left its start."""
    moved_at: float
    """When the latest of `moves` ended. Putting robots back is no move."""
    moves: tuple[Move, ...] = ()
    """Every move counted so far. Counting goes on past a fault."""
    verdict: Verdict | None = None
    """As if the bid had no limit: the arrival, the first fault, giving up, or unsure. None while open."""
    spent: int = 0
    """So many moves surely did not reach the target, or could not have. A bid up to this is lost."""
    end: End | None = None
    ended_at: float | None = None
    side: float | None = None
    """Where the arm came from, in degrees clockwise from the board's north, seen from the board's middle."""


def is_tidying(showing: Showing, puzzle: Puzzle) -> bool:
    """Whether it began with no slide that the board allows, and has at most been put back since.

    A robot that is stood aside while its marker is moved looks like this.
    """
    if showing.end in (End.TARGET, End.CUT) or any(move.robot not in puzzle.robots for move in showing.moves):
        return False
    if not showing.moves:
        return True
    first = showing.moves[0]
    is_slide = (
        first.direction and slide(puzzle.board, puzzle.robots, first.robot, first.direction).end == first.end
    )
    return not is_slide


def not_followed(moves: tuple[Move, ...]) -> Verdict:
    message = say("The referee could not follow this try to its end. The table decides.")
    return Verdict(Outcome.UNSURE, Reason.NOT_SEEN, message, moves)


def lost_sight(moves: tuple[Move, ...]) -> Verdict:
    message = say("The referee lost sight of this try. The table decides.")
    return Verdict(Outcome.UNSURE, Reason.NOT_SEEN, message, moves)


def verdict_for(
    showing: Showing, puzzle: Puzzle, bid: int | None, *, start_in_doubt: bool = False
) -> Verdict | None:
    """The verdict on a showing as a try with this bid, or None while the try is open."""
    verdict = _within_bid(showing, puzzle, bid)
    if start_in_doubt and verdict and verdict.outcome is not Outcome.UNSURE:
        return reasons.in_doubt(verdict)
    return verdict


def _within_bid(showing: Showing, puzzle: Puzzle, bid: int | None) -> Verdict | None:
    verdict = showing.verdict
    if bid is None:
        return verdict
    is_failure = verdict and verdict.outcome is Outcome.FAILURE
    if verdict and is_failure and verdict.reason is not Reason.GAVE_UP and len(verdict.moves) <= bid:
        return verdict
    if verdict and verdict.outcome is Outcome.SUCCESS:
        return verdict if len(verdict.moves) <= bid else reasons.over_bid(verdict.moves, bid)
    if showing.end is End.TARGET and not is_failure and showing.spent >= max(bid, len(showing.moves)):
        return reasons.no_way_fits(showing.moves, bid)
    if showing.spent < bid or len(showing.moves) < bid:
        return verdict
    moves = showing.moves[:bid]
    if moves[-1].end == puzzle.goal.cell and not puzzle.goal.accepts(moves[-1].robot):
        return reasons.wrong_robot(puzzle, moves)
    return reasons.over_bid(moves, bid)
