"""The moves that were too badly seen to bear a verdict, however far the best hypothesis leads."""

from __future__ import annotations

import math
from collections.abc import Iterator

from engine.judging.courses import is_beside
from engine.judging.coverage import Coverage
from engine.judging.story import FAULTS_OF_ONE_ROBOT, Ruling
from engine.judging.tolerances import MOMENT
from engine.moves import Reason


def doubted_move(coverage: Coverage) -> int | None:
    """The number of the first such move."""
    story, ruling = coverage.story, coverage.story.ruling
    if ruling is None:
        return story.doubtful_move
    if story.ending != "failure":
        return story.doubtful_move or next(_guessed_moves(coverage, ruling), None)
    if (
        ruling.reason is not Reason.GAVE_UP
        and ruling.number > 1
        and _may_put_right(coverage, ruling.number - 1)
    ):
        return ruling.number - 1
    is_doubted = _fault_touches_gap(coverage, ruling) or _fault_is_guessed(coverage, ruling)
    return (ruling.number or 1) if is_doubted else None


def _may_put_right(coverage: Coverage, index: int) -> bool:
    """Whether this move may have put back a robot that fell or was shoved in the move before."""
    before, move = coverage.moves[index - 1 : index + 1]
    _, _, is_watched, fits_hand = coverage.observations[index - 1]
    may_have_fallen = is_beside(before.start, before.end) and (move.end == before.start or not fits_hand)
    is_small = is_beside(move.start, move.end)
    return move.robot is before.robot and (may_have_fallen or (is_small and not is_watched))


def _guessed_moves(coverage: Coverage, ruling: Ruling) -> Iterator[int]:
    """The numbers of the moves of a winning way that may have been otherwise."""
    moves, count, observations = coverage.moves, ruling.number, coverage.observations
    yield from (index + 1 for index in range(count) if not coverage.is_borne_out(index))
    yield from (index + 1 for index in range(count) if coverage.may_have_gone_back(index))
    nexts = coverage.next_moves(count)
    for robot, index in {move.robot: index for index, move in enumerate(moves[:count])}.items():
        # A robot was not seen at its last end, and is next found beside it, or never.
        is_found_beside = robot in nexts and is_beside(moves[nexts[robot]].end, moves[index].end)
        if (is_found_beside and not coverage.confirmed[index]) or (
            robot is not ruling.robot and coverage.hangs_on(robot)
        ):
            yield index + 1
    if coverage.others_may_have_moved(count - 1, observations[count - 1].end):
        yield count
    for (robot, since), until in coverage.history.unseen_holds.items():
        # A robot and the hand on it were both hidden, and the story has it stay.
        own = (observed for move, observed in zip(moves, observations, strict=True) if move.robot is robot)
        if not any(observed.start < until + MOMENT and observed.end > since for observed in own):
            yield from (n for n, observed in enumerate(observations[:count], 1) if observed.start > since)


def _fault_is_guessed(coverage: Coverage, ruling: Ruling) -> bool:
    """Whether it was badly seen, or may hang on a robot that was moved unnoticed before it."""
    if ruling.reason is Reason.GAVE_UP:
        # A robot may slide home legally, if a move before was otherwise. A player who gives up plays no more.
        played, later = coverage.observations[: ruling.number], coverage.observations[ruling.number :]
        return bool(later) and not all(observed.is_watched for observed in played)
    index = ruling.number - 1
    observed = coverage.observations[index]
    is_proved = ruling.reason is Reason.NOT_STRAIGHT and not coverage.story.moves[index].seen
    has_known_ends = (
        coverage.confirmed[index]
        and coverage.has_known_start(index)
        and not coverage.shows_on_start_again(index)
    )
    has_known_ends |= observed.fits_hand and not coverage.is_lost_after(index)
    if not (is_proved or (observed.is_watched and has_known_ends and not coverage.has_hidden_wait(index))):
        return True
    stands_alone = ruling.reason in FAULTS_OF_ONE_ROBOT and coverage.moves[index].seen
    return not stands_alone and coverage.others_may_have_moved(index, observed.start)


def _fault_touches_gap(coverage: Coverage, ruling: Ruling) -> bool:
    """Whether frames are missing from the move before the fault until its robot was seen again."""
    observations, index = coverage.observations, ruling.number - 1
    if not observations:
        return bool(coverage.gaps)
    start = -math.inf if ruling.reason is Reason.DIRECT_ARRIVAL else observations[max(index - 1, 0)].start
    is_confirmed = ruling.reason is not Reason.GAVE_UP and coverage.confirmed[index]
    return coverage.has_gap(start, observations[index].end if is_confirmed else math.inf)
