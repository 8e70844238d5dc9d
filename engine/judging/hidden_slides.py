"""Slides that a story lacks, and that may have been made while both robot and hand were out of sight."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from engine.judging.courses import middle
from engine.judging.evidence import Evidence
from engine.judging.tolerances import HIDDEN_MOVE, LONG, TWO_MOVES
from engine.judging.visibility import Visibility
from engine.moves import Slide, slide
from engine.pieces import Color


class _HiddenSlide(NamedTuple):
    slide: Slide
    seconds: float
    """For how long it could have gone unseen."""
    until: float


def robots_slid_unseen(visibility: Visibility, count: int, start: float, end: float) -> set[Color]:
    """The robots, as they stand after so many moves, that had a second to be slid unseen."""
    hidden = _hidden_slides(visibility, count, start, end)
    return {push.robot for push, seconds, _ in hidden if seconds > TWO_MOVES}


def may_hide_slide(visibility: Visibility, index: int) -> bool:
    """Whether a slide that the story lacks may have gone unseen, from the last move until this one ended.

    If its robot is found where the story has it, there must also have been a slide back, and time for it.
    """
    story, history, observations = visibility.story, visibility.history, visibility.observations
    move, (start, end, *_) = story.moves[index], observations[index]
    robots, moved_later = visibility.robots_after(index), visibility.next_moves(index)
    # Heads that lean over the board during the bidding hide no part of a try.
    since = observations[index - 1].end if index else start - 2 * LONG
    for away, seconds, until in _hidden_slides(visibility, index, since, end):
        robot, cell = away.robot, away.path[0]
        back = slide(story.attempt.puzzle.board, {**robots, robot: away.end}, robot, away.heading.opposite)
        is_lost = not (robot in moved_later or history.stands_on(robot, cell, 0.0))
        is_this_move = (robot, back.end) == (move.robot, move.end)
        is_this_move &= not history.was_seen_on(robot, cell, until, start)
        if is_lost or is_this_move or (back.end == cell and seconds > TWO_MOVES):
            return True
    return False


def _hidden_slides(visibility: Visibility, count: int, start: float, end: float) -> Iterator[_HiddenSlide]:
    """Each time that a slide after so many moves could have gone unseen."""
    frames = visibility.history.between(max(start, visibility.history.showing_since), end)
    for robot in {robot for frame in frames for robot in frame.hidden_with_hand}:
        for push in visibility.slides_after(count, robot):
            place = middle(push.path[0])
            for is_hidden, run in groupby(frames, partial(_hides_slide, push)):
                hiding = [frame for frame in run if is_hidden and not frame.hand_near(place)]
                # Missing frames hide every robot, so they count only for one that a hand was near.
                if not any(frame.has_lost_hand_near(place) for frame in hiding):
                    hiding = [frame for frame in hiding if not frame.is_blind]
                if (seconds := sum(frame.seconds for frame in hiding)) > HIDDEN_MOVE:
                    yield _HiddenSlide(push, seconds, hiding[-1].time)


def _hides_slide(push: Slide, frame: Evidence) -> bool:
    return push.robot in frame.hidden_with_hand and frame.covers(middle(push.end))
