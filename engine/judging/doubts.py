"""The moves that were too badly seen to bear a verdict, however far the best hypothesis leads."""

from __future__ import annotations

import math
from collections.abc import Iterator

from engine.judging.courses import is_beside
from engine.judging.hidden_slides import may_hide_slide, robots_slid_unseen
from engine.judging.story import FAULTS_OF_ONE_ROBOT, Ruling
from engine.judging.visibility import Visibility
from engine.moves import Reason


def doubted_move(visibility: Visibility) -> int | None:
    """The number of the first such move."""
    story, ruling = visibility.story, visibility.story.ruling
    if ruling is None:
        return story.doubtful_move
    if story.ending != "failure":
        return story.doubtful_move or next(_guessed_moves(visibility, ruling), None)
    if ruling.reason is Reason.GAVE_UP:
        is_guessed = story.gave_up_by_one_cell or _giving_up_is_guessed(visibility, ruling.number)
        return (ruling.number or 1) if is_guessed else None
    index = ruling.number - 1
    if index and _may_put_right(visibility, index):
        return index
    checks = _fault_touches_gap, _fault_is_guessed, _unseen_move_may_allow
    return ruling.number if any(check(visibility, ruling) for check in checks) else None


def _giving_up_is_guessed(visibility: Visibility, count: int) -> bool:
    """Whether the put-back after so many moves was badly seen, or may have been a legal slide."""
    observations = visibility.observations
    since = observations[max(count - 2, 0)].start if observations else -math.inf
    if visibility.has_gap(since, math.inf) or visibility.is_back_untouched(count):
        return True
    # It may be legal if a move before was otherwise. A player who gives up plays no more.
    if len(observations) > count and not all(observed.is_watched for observed in observations[:count]):
        return True
    return bool(count) and bool(robots_slid_unseen(visibility, count, observations[count - 1].end, math.inf))


def _unseen_move_may_allow(visibility: Visibility, ruling: Ruling) -> bool:
    """Whether the slide is legal if its robot, or for going straight back another, was moved before it."""
    observations, index = visibility.observations, ruling.number - 1
    until = observations[index].start
    if ruling.reason is Reason.DIRECT_ARRIVAL:
        return ruling.robot in robots_slid_unseen(visibility, index, -math.inf, until)
    if ruling.reason is not Reason.STRAIGHT_BACK:
        return False
    before = observations[index - 1]
    # If it was not watched, it may have been several moves, or made before another robot's.
    return not before.is_watched or bool(robots_slid_unseen(visibility, index, before.end, until))


def _may_put_right(visibility: Visibility, index: int) -> bool:
    """Whether the move before may have been a fall or a shove, and this one undoes it or is a legal slide."""
    before, move = visibility.moves[index - 1 : index + 1]
    _, _, is_watched, fits_hand = visibility.observations[index - 1]
    both_fit_hand = fits_hand and visibility.observations[index].fits_hand
    paths = (push.path for push in visibility.slides_after(index - 1, move.robot))
    may_be_slide = not both_fit_hand and any(move.end in path for path in paths)
    may_have_fallen = is_beside(before.start, before.end) and (move.end == before.start or may_be_slide)
    is_small = is_beside(move.start, move.end)
    return move.robot is before.robot and (may_have_fallen or (is_small and not is_watched))


def _guessed_moves(visibility: Visibility, ruling: Ruling) -> Iterator[int]:
    """The numbers of the moves of a winning way that may have been otherwise."""
    moves, count, observations = visibility.moves, ruling.number, visibility.observations
    for index in range(count):
        is_known = visibility.is_borne_out(index) and not visibility.ends_too_soon(index)
        if not is_known or may_hide_slide(visibility, index) or visibility.may_have_gone_straight_back(index):
            yield index + 1
    nexts = visibility.next_moves(count)
    for robot, index in visibility.last_moves(count).items():
        # A robot was not seen at its last end, and is next found beside it, or never.
        is_found_beside = robot in nexts and is_beside(moves[nexts[robot]].end, moves[index].end)
        if (is_found_beside and not visibility.confirmed[index]) or (
            robot is not ruling.robot and visibility.hangs_on(robot)
        ):
            yield index + 1
    if visibility.others_may_have_moved(count - 1, observations[count - 1].end):
        yield count


def _fault_is_guessed(visibility: Visibility, ruling: Ruling) -> bool:
    """Whether it was badly seen, or may hang on a robot that was moved unnoticed before it."""
    index = ruling.number - 1
    is_proved = ruling.reason is Reason.NOT_STRAIGHT and not visibility.story.moves[index].seen
    if not (is_proved or _was_plainly_seen(visibility, index)):
        return True
    if ruling.reason is Reason.NOT_STRAIGHT and visibility.may_be_two_slides(index):
        return True
    stands_alone = ruling.reason in FAULTS_OF_ONE_ROBOT and visibility.moves[index].seen
    return not stands_alone and visibility.others_may_have_moved(index, visibility.observations[index].start)


def _was_plainly_seen(visibility: Visibility, index: int) -> bool:
    """Whether the move was watched, and its ends are known from the robot or from the hand."""
    _, _, is_watched, fits_hand = visibility.observations[index]
    if not is_watched or visibility.has_hidden_wait(index) or visibility.sets_off_untouched(index):
        return False
    if fits_hand and not (visibility.is_lost_after(index) or visibility.may_have_lain_still(index)):
        return True
    has_known_ends = visibility.confirmed[index] and visibility.has_known_start(index)
    return has_known_ends and not visibility.shows_on_start_again(index)


def _fault_touches_gap(visibility: Visibility, ruling: Ruling) -> bool:
    """Whether frames are missing from the move before the fault until its robot was seen again."""
    observations, index = visibility.observations, ruling.number - 1
    start = -math.inf if ruling.reason is Reason.DIRECT_ARRIVAL else observations[max(index - 1, 0)].start
    return visibility.has_gap(start, observations[index].end if visibility.confirmed[index] else math.inf)
