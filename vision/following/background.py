"""What the table looks like without hands, and where a plan differs from that.

A shadow or a lamp scales what is there and keeps its pattern. A hand changes the colour, wipes out the
board's print, or brings edges of its own. No skin colour is assumed.
"""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from engine.pieces import SIZE
from vision.following.plan import (
    CELL,
    HALF_CELL,
    HALF_SIDE,
    MARGIN,
    SIDE,
    Pixels,
    disc,
    doubled,
    grown,
    halved,
)

_BOARD = slice(MARGIN * CELL, (MARGIN + SIZE) * CELL)
_HALF_BOARD = slice(MARGIN * HALF_CELL, (MARGIN + SIZE) * HALF_CELL)
_UNIT = 100
_SUM = np.ones((1, 3), np.float32)

# Levels are those of a plan whose floor has been brought to FLOOR_LEVEL.
FLOOR_LEVEL = 170.0
_DARKEST_SHADOW, _BRIGHTEST_GLOW = 0.4, 1.3
_COLOR_NOISE, _COLOR_SHARE, _SHADOW_TINT = 3.0, 0.03, 0.07
_FAINTEST_PRINT = 0.7**2
_FAINTEST_EDGE = 1.4**2
_LEARNING_SECONDS = 1.5
_LITTER_SECONDS = 4.0


class Change(NamedTuple):
    """Masks of 0 and 255, at half the plan's size."""

    other: Pixels
    """Something other than the background, or a shadow on it, seems to be here."""
    solid: Pixels
    """The part of that which no light could cause."""
    register: float
    """How well the board's print lies on the background's: 1 exactly, and 0 if it has moved or is hidden."""


class Background:
    def __init__(self, plan: Pixels) -> None:
        self._gain = FLOOR_LEVEL / np.maximum(np.median(_samples(plan), axis=0), 4.0)
        self._model = self._scaled(plan).astype(np.float32)
        self._on_board = np.zeros((HALF_SIDE, HALF_SIDE), np.uint8)
        self._on_board[_HALF_BOARD, _HALF_BOARD] = 255
        self._unmoved_for = np.zeros((HALF_SIDE, HALF_SIDE), np.float32)
        self._previous = halved(self._scaled(plan))
        self._clear = np.ones(len(_samples(plan)), bool)
        self._derive()
        self.measure_shade()

    def levelled(self, plan: Pixels) -> Pixels:
        """The plan under the background's light, in which the floor is a neutral grey."""
        ratios = (_samples(self.picture) + 1.0) / (_samples(plan) + 1.0)
        if self._clear.mean() > 0.2:
            ratios = ratios[self._clear]
        self._gain = _ranked(ratios, 0.5)
        return self._scaled(plan)

    def evened(self, plan: Pixels) -> Pixels:
        """A levelled plan without the room's standing shadows, in which a robot has one colour everywhere."""
        return cv2.multiply(plan, self._evening, scale=1 / _UNIT)

    def measure_shade(self) -> None:
        cells = cv2.resize(self.picture[_BOARD, _BOARD], (SIZE, SIZE), interpolation=cv2.INTER_AREA)
        # Closing takes out walls, pieces and the centre, and keeps the edge of a shadow where it is.
        floor = cv2.morphologyEx(cv2.medianBlur(cells, 3), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        gain = np.clip(np.median(floor, axis=(0, 1)).mean() / (floor + 1.0), 0.7, 2.5)
        gain = cv2.copyMakeBorder((gain * _UNIT).astype(np.uint8), *(MARGIN,) * 4, cv2.BORDER_REPLICATE)
        self._evening = cv2.resize(gain, (SIDE, SIDE))

    def keep_table_still(self, to_earlier: Pixels, plan: Pixels) -> None:
        """The board has moved in the picture. If the table did not go with it, shift the table back.

        `to_earlier` maps this plan's pixels to where the earlier plan showed the same part of the picture.
        """

        def shifted(picture: Pixels) -> Pixels:
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            return cv2.warpPerspective(picture, to_earlier, (SIDE, SIDE), flags=flags)

        table = doubled(~grown(self._on_board, 1))
        known = table & cv2.compare(shifted(table), 255, cv2.CMP_EQ)
        moved = shifted(self.picture)
        if cv2.norm(moved, plan, cv2.NORM_L1, known) < cv2.norm(self.picture, plan, cv2.NORM_L1, known):
            self.adopt(cv2.copyTo(moved, known, plan.copy()), table)

    def compare(self, plan: Pixels) -> Change:
        seen = halved(plan).astype(np.float32)
        product = cv2.transform(seen * self._half, _SUM)
        energy = cv2.transform(seen * seen, _SUM)
        light = (product + 150.0) / (self._energy + 150.0)
        tint = np.sqrt(np.maximum(energy - product * product / self._energy, 0.0))
        allowed = _COLOR_NOISE + np.sqrt(energy) * (_COLOR_SHARE + _SHADOW_TINT * np.abs(1.0 - light))
        recolored = (tint > allowed) | (light < _DARKEST_SHADOW) | (light > _BRIGHTEST_GLOW)

        detail = _detail(plan)
        kept = _local_mean(detail * self._detail)
        present = _local_mean(detail * detail)
        printed = self._print > _FAINTEST_PRINT * 4
        share_kept = kept / (self._print * np.minimum(light, 1.0))
        # Shaking blurs the print all over the board.
        register = float(_ranked(share_kept[_HALF_BOARD, _HALF_BOARD][::5, ::5].ravel(), 0.65))
        wiped = printed & (share_kept < 0.35 * min(1.0, register**2))
        edged = present - kept * np.abs(kept) / self._print > _FAINTEST_EDGE + 0.4 * present
        intact = printed & (kept > 0) & (kept * kept > 0.7 * present * self._print) & ~wiped
        solid = wiped | edged
        return Change(_mask((recolored & ~intact) | wiped | (edged & ~printed)), _mask(solid), register)

    def learn(self, plan: Pixels, change: Change, hands: Pixels, robots: Pixels, seconds: float) -> None:
        """Follow slow light, and take in what was put down or taken away. `robots` is never taken in."""
        seen = halved(plan)
        unmoved = cv2.transform(cv2.absdiff(seen, self._previous), _SUM) < 24
        self._unmoved_for = (self._unmoved_for + np.float32(seconds)) * (unmoved & (change.other > 0))
        self._previous = seen

        busy = cv2.dilate(hands | robots | change.other, disc(2))
        self._clear = busy[_HALF_BOARD, _HALF_BOARD][2::4, 2::4].ravel() == 0
        # Arms throw shadows, which must not become part of the table.
        rate = min(0.5, seconds / _LEARNING_SECONDS / (8 if hands.any() else 1))
        cv2.accumulateWeighted(plan, self._model, rate, doubled(~busy))

        litter = _mask(self._unmoved_for > _LITTER_SECONDS) & ~(hands & self._on_board)
        stale = (litter | self._ghosts(plan, change, hands)) & change.other
        if stale.any():
            stale = cv2.dilate(stale, disc(1)) & _mask(unmoved) & ~robots
            cv2.accumulateWeighted(plan, self._model, 1.0, doubled(stale))
        self._derive()

    def adopt(self, plan: Pixels, mask: Pixels) -> None:
        """Take in this part of the plan at once."""
        cv2.accumulateWeighted(plan, self._model, 1.0, mask)
        self._derive()

    def _ghosts(self, plan: Pixels, change: Change, hands: Pixels) -> Pixels:
        """Where the background held a hand, and now the board's print shows."""
        still = _mask(self._unmoved_for > 0) & self._on_board
        if not (still & hands).any():
            return still & hands
        floor, known_floor = _floor(plan), _floor(self.picture)
        now, before = (cv2.countNonZero(mask & hands & self._on_board) for mask in (floor, known_floor))
        if now > max(1.5 * before, 0.5 * cv2.countNonZero(hands & self._on_board)):
            return still & grown(hands, 2)
        return still & floor & change.solid & _mask(self._print < _FAINTEST_PRINT * 4)

    def _scaled(self, plan: Pixels) -> Pixels:
        return cv2.transform(plan, np.diag(self._gain))

    def _derive(self) -> None:
        self.picture: Pixels = cv2.convertScaleAbs(self._model)
        self._half = halved(self.picture).astype(np.float32)
        self._energy = cv2.transform(self._half * self._half, _SUM) + 1.0
        self._detail = _detail(self.picture)
        self._print = _local_mean(self._detail * self._detail) + _FAINTEST_PRINT


def _samples(plan: Pixels) -> Pixels:
    return plan[_BOARD, _BOARD][4::8, 4::8].reshape(-1, 3)


def _ranked(values: Pixels, share: float) -> Pixels:
    """A percentile along the first axis, many times quicker than NumPy's for so few values."""
    return np.sort(values, axis=0)[int(len(values) * share)]


def _detail(plan: Pixels) -> Pixels:
    """The fine pattern of the brightness, limited so that a wall does not drown the grid lines beside it."""
    gray = cv2.cvtColor(plan, cv2.COLOR_BGR2GRAY).astype(np.float32)
    return np.clip(cv2.GaussianBlur(gray, (3, 3), 0) - cv2.blur(gray, (5, 5)), -7.0, 7.0)


def _floor(plan: Pixels) -> Pixels:
    """Where the plan has the floor's colour and some print."""
    colorless = cv2.inRange(halved(plan), (FLOOR_LEVEL * 0.8,) * 3, (FLOOR_LEVEL * 1.2,) * 3)
    return colorless & _mask(_local_mean(_detail(plan) ** 2) > _FAINTEST_PRINT * 4)


def _local_mean(values: Pixels) -> Pixels:
    return cv2.blur(halved(values), (3, 3))


def _mask(condition: Pixels) -> Pixels:
    return condition.view(np.uint8) * np.uint8(255)
