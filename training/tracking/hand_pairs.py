"""One hand in two frames that follow each other, and the samples for the network that measures hands."""

from __future__ import annotations

import cmath
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from training.samples import Samples, relit
from vision.tracking.hand_patches import (
    FINGERS_HEIGHT,
    PATCH_CELL,
    TopViews,
    cut_patch,
    hand_planes,
    measure_hand,
)
from vision.tracking.top_view import CELL, MARGIN

_KEPT = 104  # Pixels along the side of what is kept of a frame: a patch, with room for a poor guess.
_GRIP_NEAR, _GRIP_FAR = 1.8, 2.8  # Cells between which a guess counts neither as a hand nor as none.
_HAND_SHOWS = 0.04  # The share in sight, from which a hand can be found.
_DECOYS = 0.15  # The share of pairs that lie on an arm or a head, far from every grip.
_DECOY_CHOICE = 8  # Places of which the one most like a hand becomes the decoy.


class Frame(NamedTuple):
    picture: np.ndarray
    grips: np.ndarray
    """As in a moment."""


class HandPair(NamedTuple):
    """Places are in cells from the background's corner."""

    pictures: tuple[np.ndarray, ...]
    corners: tuple[complex, ...]
    """Of each picture, in the background's pixels."""
    background: np.ndarray
    grips: tuple[complex, ...]
    """Of the hand, or where one might be taken to be."""
    shows: tuple[bool, ...]
    lean: complex
    miss: complex = 0j
    """From the grip to where the tracker had it."""


def hand_pair(
    frames: list[Frame], background: np.ndarray, hand: int, lean: complex, miss: complex = 0j
) -> HandPair:
    grips = [complex(*frame.grips[hand, :2]) for frame in frames]
    shows = tuple(bool(frame.grips[hand, 3] > _HAND_SHOWS) for frame in frames)
    kept = _kept(frames, [grip + miss / 2 for grip in grips], lean)
    return HandPair(*kept, background, tuple(grips), shows, lean, miss)


def decoy_pairs(
    random: Generator, frames: list[Frame], background: np.ndarray, arms: np.ndarray, lean: complex
) -> list[HandPair]:
    """Now and then, a place on the mask of the `arms` that today's network would soonest take for a hand."""
    rows, columns = arms.nonzero()
    if not len(rows) or random.random() > _DECOYS:
        return []
    chosen = random.integers(len(rows), size=_DECOY_CHOICE)
    fingers = (columns[chosen] + 1j * rows[chosen]) * len(background) / len(arms) / CELL
    places = [
        place for place in (fingers - FINGERS_HEIGHT * lean).tolist() if is_far_from_hands(frames, place)
    ]
    earlier, now = (TopViews(frame.picture, background) for frame in frames)

    def odds(place: complex) -> float:
        on_board = place - complex(MARGIN, MARGIN)
        return measure_hand(now, earlier, on_board, on_board, lean).odds

    return [decoy_pair(frames, background, [max(places, key=odds)] * 2, lean)] if places else []


def decoy_pair(frames: list[Frame], background: np.ndarray, places: list[complex], lean: complex) -> HandPair:
    return HandPair(*_kept(frames, places, lean), background, tuple(places), (False, False), lean)


def is_far_from_hands(frames: list[Frame], place: complex) -> bool:
    """Whether no hand that shows in these frames has its grip near the place."""
    grips = (grip for frame in frames for grip in frame.grips if grip[3] > _HAND_SHOWS)
    return all(abs(complex(*grip[:2]) - place) > _GRIP_FAR for grip in grips)


def _kept(
    frames: list[Frame], grips: list[complex], lean: complex
) -> tuple[tuple[np.ndarray, ...], tuple[complex, ...]]:
    pictures, corners = [], []
    for frame, grip in zip(frames, grips, strict=True):
        middle, most = (grip + FINGERS_HEIGHT * lean) * CELL, len(frame.picture) - _KEPT
        left, top = (min(max(round(n - _KEPT / 2), 0), most) for n in (middle.real, middle.imag))
        pictures.append(frame.picture[top : top + _KEPT, left : left + _KEPT].copy())
        corners.append(complex(left, top))
    return tuple(pictures), tuple(corners)


def pair_sample(random: Generator, pair: HandPair) -> Samples:
    """From any side, at about the right size, forwards or backwards in time, and with guesses that err."""
    now, earlier = random.permutation(2)
    slip, miss, warp, lean_gain, lean_error = random.standard_normal(10).view(complex).tolist()
    slip_kind, miss_kind, newness, side, quarters = random.random(5).tolist()
    slip *= 0.08 if slip_kind < 0.4 else 0.25 if slip_kind < 0.85 else 0.6
    miss = miss * 0.35 + pair.miss if miss_kind < 0.5 else miss * 0.75
    if newness < 0.06:  # A new hand has no earlier frame.
        earlier, slip = now, 0j
    is_mirrored = side < 0.5
    turn = cmath.exp(complex(0.06 * warp.real, 0.12 * warp.imag)) * 1j ** int(4 * quarters)
    pixel = turn * CELL / PATCH_CELL
    # The camera's place is only roughly known.
    lean = pair.lean * np.exp(0.08 * lean_gain.real) + 0.025 * lean_error

    def in_patch(way: complex) -> complex:
        return (way / turn).conjugate() if is_mirrored else way / turn

    patches = []
    for index, error in ((now, miss), (earlier, miss - slip)):
        middle = (pair.grips[index] + error + FINGERS_HEIGHT * lean) * CELL - complex(0.5, 0.5)
        picture, corner = pair.pictures[index], pair.corners[index]
        left, top = int(corner.real), int(corner.imag)
        sources = picture, pair.background[top : top + _KEPT, left : left + _KEPT]
        patches += [cut_patch(source, middle - corner, pixel, mirrored=is_mirrored) for source in sources]
    lit = relit(random, np.array(patches))
    grip, step = in_patch(-miss), in_patch(-slip)
    is_shown = pair.shows[now]
    return {
        "patches": hand_planes(TopViews(*lit[:2]), TopViews(*lit[2:]), in_patch(lean)),
        "grip": np.array((grip.real, grip.imag), np.float32),
        "step": np.array((step.real, step.imag), np.float32),
        "located": np.array(is_shown),
        "hand": np.array(is_shown, np.float32),
        "counts": np.array(not is_shown or abs(miss) < _GRIP_NEAR),
    }
