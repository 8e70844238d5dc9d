"""Keeps the network's votes up to date. Most of the top view is as it was, and is not looked at again."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from vision.networks import run_batch
from vision.tracking.top_view import CELL, MARGIN, SIDE, Pixels
from vision.tracking.votes import CHANNELS, STEP, STRIDE, WINDOW, Vote, write_surroundings, write_top_views

# A square is the part of the top view that has one vote.
_SQUARES = SIDE // STRIDE
_WIDE = WINDOW // STRIDE
_WINDOWS = (13, 19, _WIDE)  # Squares along a window's side.
_TABLE = MARGIN * CELL // STRIDE
_CONTEXT = 3  # Squares that are looked at on each side of what has changed.
_RIM = 2  # Squares at a small window's edge, which it sees too little of to vote on.
_STIRRED = 8  # Grey levels of change since the last look that are more than noise. Tuned.
_UNLIKE_THE_TABLE = 13  # Grey levels by which an arm differs from the background. Tuned.

_NO_VOTES = np.full((Vote.COUNT, _SQUARES, _SQUARES), -9, np.float32)
_NO_VOTES[Vote.NO_ROBOT] = 0


class _Span(NamedTuple):
    """Along one axis."""

    seen: range
    voted: range


class Voting:
    def __init__(self) -> None:
        self._surroundings = np.zeros((CHANNELS, SIDE, SIDE), np.float32)
        self._votes = _NO_VOTES
        self._last: Pixels | None = None
        self._is_patched = self._was_focused = False

    def set_surroundings(self, lean: Pixels, homes: Pixels) -> None:
        write_surroundings(self._surroundings, lean, homes)
        self.forget()

    def forget(self) -> None:
        """Call it when the background has changed."""
        self._last = None

    def cast(self, top_view: Pixels, before: Pixels, hand: complex | None = None) -> Pixels:
        """A row for each output, and a column for each square.

        If the place of the only `hand` is given, every other frame is looked at only there. The rest of the
        arm holds no robot, so its votes may be a frame old.
        """
        last, self._last = self._last, top_view
        stirred = None if last is None else _differs(top_view, last, _STIRRED)
        wide = [*map(_wide_span, _counts(_differs(top_view, before, _UNLIKE_THE_TABLE)))]
        was_focused, self._was_focused = self._was_focused, False
        if stirred is not None and stirred.any():
            spans = [*map(_span_over, _counts(stirred), wide)]
            if hand is not None and not was_focused and max(len(span.seen) for span in spans) > _WINDOWS[0]:
                spans = [*map(_span_round, (hand.imag, hand.real), wide)]
                self._last, self._was_focused = last, True
            self._look(top_view, before, wide, spans)
        elif stirred is None or self._is_patched:
            self._look(top_view, before, wide, [_Span(seen, seen) for seen in wide])
        else:
            self._last = last  # So that slow changes add up.
        return self._votes.reshape(Vote.COUNT, -1)

    def _look(self, top_view: Pixels, before: Pixels, wide: list[range], spans: list[_Span]) -> None:
        rows, columns = (_part(span.seen, STRIDE) for span in spans)
        planes = np.empty((1, CHANNELS, *top_view[rows, columns].shape[:2]), np.float32)
        write_top_views(planes[0], top_view[rows, columns], before[rows, columns])
        planes[0, 6:] = self._surroundings[6:, rows, columns]
        outputs = run_batch("following", planes)[0]
        old, self._votes = self._votes, _NO_VOTES.copy()
        self._votes[:, *map(_part, wide)] = old[:, *map(_part, wide)]
        voted = (_part(span.voted, 1, span.seen.start) for span in spans)
        self._votes[:, *(_part(span.voted) for span in spans)] = outputs[:, *voted]
        self._is_patched = any(len(span.seen) < _WIDE for span in spans)


def _differs(top_view: Pixels, other: Pixels, levels: int) -> Pixels:
    """For each square, whether a quarter of it differs by this much in some colour."""
    gaps = cv2.absdiff(top_view, other)
    for _ in range(2):  # Halving is far quicker than any other shrinking.
        gaps = cv2.resize(gaps, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    is_alike = cv2.inRange(gaps, (0, 0, 0), (levels,) * 3)
    return cv2.resize(is_alike, (_SQUARES, _SQUARES), interpolation=cv2.INTER_AREA) < 255


def _counts(squares: Pixels) -> tuple[Pixels, Pixels]:
    """In each row, and in each column."""
    return squares.sum(axis=1), squares.sum(axis=0)


def _wide_span(changes: Pixels) -> range:
    """The more has changed on one side of the board, the more of the table is looked at there."""
    before, after = (int(part.sum()) + _TABLE / 2 for part in (changes[:_TABLE], changes[-_TABLE:]))
    first = round((_SQUARES - _WIDE) * after / (before + after))
    return range(first, first + _WIDE)


def _span_over(stirred: Pixels, wide: range) -> _Span:
    (changed,) = stirred.nonzero()
    low, high = max(wide.start, changed[0] - _CONTEXT), min(wide.stop, changed[-1] + 1 + _CONTEXT)
    return _span(low, high, wide)


def _span_round(place: float, wide: range) -> _Span:
    square = int((place + MARGIN) / STEP)
    return _span(square, square + 1, wide)


def _span(low: int, high: int, wide: range) -> _Span:
    """The smallest window that holds these squares."""
    size = next(size for size in _WINDOWS if size >= high - low)
    first = min(max(int(low + high - size) // 2, wide.start), wide.stop - size)
    last = first + size
    return _Span(
        range(first, last), range(first + _RIM * (first > wide.start), last - _RIM * (last < wide.stop))
    )


def _part(squares: range, scale: int = 1, origin: int = 0) -> slice:
    return slice((squares.start - origin) * scale, (squares.stop - origin) * scale)
