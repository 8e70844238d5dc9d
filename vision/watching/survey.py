"""Reading the table afresh, in the light of what was read before. This is slow, and runs on a worker."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from calibration import Advice, BoardView, check_view, snap_to_grid
from engine.board import Board, Face
from engine.errors import InputError
from engine.pieces import ROBOT_COLORS, SIZE
from vision.reading.chips import NO_PRIOR, ChipPrior
from vision.reading.table import Reading, find_view, read_table
from vision.watching.thumbnails import near

Place = tuple[float, float]

_SAME_BOARD = 0.7  # The share of walls in common from which a board is the expected one, with corrections.
_ARM_REACH = 1.25  # Cells from an arm within which a piece may be in its fingers.
_DOUBTFUL = 0.3  # The most confidence that such a piece is given.
_CENTRE = (SIZE / 2, SIZE / 2)


class Snapshot(NamedTuple):
    image: np.ndarray
    view: BoardView
    time: float


@dataclass(frozen=True, eq=False)
class Findings:
    reading: Reading
    image: np.ndarray
    """The frame that was read."""
    advice: tuple[Advice, ...]
    hidden: bool = False
    """Whether an arm may hide a piece."""
    chip_was_away: bool = False
    """Whether the chip is the same as before, but was seen to be gone in between."""


@dataclass(frozen=True)
class Survey:
    image: np.ndarray
    faces: Callable[[], Mapping[str, Face]]
    view: BoardView | None = None
    """Where the board is thought to be. It is searched for if it cannot be read there."""
    view_is_lost: bool = False
    view_is_dragged: bool = False
    thorough: bool = True
    """Whether a search goes on to its slower ways."""
    expected: Board | None = None
    earlier: Reading | None = None
    """The last reading that no arm spoilt."""
    is_unmoved: bool = False
    """Whether nothing has moved since then."""
    arms: np.ndarray | None = None
    arms_rest: bool = False
    """Whether they have lain there for so long that they can hardly be holding a robot."""
    meanwhile: Snapshot | None = None
    """A frame since the last reading, in which the chip's place looked different."""
    prior: ChipPrior = NO_PRIOR

    def run(self) -> Findings:
        """Raises `InputError` if there is no board to read."""
        faces = self.faces()
        reading, earlier = self._read(faces), self.earlier
        if wanted := self.expected or (earlier.board if earlier else None):
            reading = turned_to_fit(reading, wanted, self.image, faces, self.prior)
        if earlier and "board" in reading.unsure and "board" not in earlier.unsure:
            # An arm or a glare does not make a known board doubtful.
            if reading.board == earlier.board:
                reading = _with_confidence(reading, {"board": earlier.confidence["board"]})
            elif self.arms is not None and reading.view is self.view:
                reading = self._read_at(reading.view, faces, earlier.board)
        if earlier is None or earlier.board.sections != reading.board.sections:
            return Findings(reading, self.image, tuple(check_view(self.image, reading.view)))
        reading = _with_confidence(reading, self._still_sure(reading, earlier))
        doubted = {p: min(_DOUBTFUL, reading.confidence[p]) for p in self._by_an_arm(reading, earlier)}
        reading = _with_confidence(reading, doubted)
        advice = tuple(check_view(self.image, reading.view)) if self.arms is None else ()
        return Findings(reading, self.image, advice, bool(doubted), self._chip_was_away(reading, earlier))

    def _read(self, faces: Mapping[str, Face]) -> Reading:
        if self.view is None:
            return self._search(faces)
        view = snap_to_grid(self.image, self.view) if self.view_is_dragged else self.view
        try:
            there = self._read_at(view, faces)
        except InputError:
            return self._search(faces)
        if "board" not in there.unsure:
            return there
        try:
            found = self._search(faces)
        except InputError:
            if self.view_is_lost:
                raise
            return there
        return found if self.view_is_lost or "board" not in found.unsure else there

    def _search(self, faces: Mapping[str, Face]) -> Reading:
        return self._read_at(find_view(self.image, thorough=self.thorough), faces)

    def _read_at(self, view: BoardView, faces: Mapping[str, Face], board: Board | None = None) -> Reading:
        return read_table(self.image, view=view, faces=faces, board=board, prior=self.prior)

    def _still_sure(self, reading: Reading, earlier: Reading) -> dict[str, float]:
        """Noise must not make a resting piece doubtful, nor an arm bring a fifth robot into the game."""
        same: list[str] = []
        if self.is_unmoved:
            same += [each for each in ROBOT_COLORS if reading.robots.get(each) == earlier.robots.get(each)]
            same += ["chip"] if reading.chip == earlier.chip else []
        elif self.arms is not None:
            same += [each for each in ROBOT_COLORS if each not in {*reading.robots, *earlier.robots}]
        return {part: max(reading.confidence[part], earlier.confidence[part]) for part in same}

    def _by_an_arm(self, reading: Reading, earlier: Reading) -> set[str]:
        """The pieces that have changed, but may only be under a hand or in it."""
        arms = self.arms
        if arms is None:
            return set()

        def is_by_arm(place: Place | None) -> bool:
            return place is not None and near(arms, place, _ARM_REACH)

        # A robot that is gone may have been put down anywhere under the arm.
        doubted: set[str] = set(earlier.robots.keys() - reading.robots.keys())
        for robot, cell in reading.robots.items():
            is_settled = cell == earlier.robots.get(robot) or (self.arms_rest and robot in earlier.robots)
            if not is_settled and is_by_arm(reading.feet[robot]):
                doubted.add(robot)
        if reading.chip is None and (is_by_arm(earlier.chip_place) or is_by_arm(_CENTRE)):
            doubted.add("chip")
        return doubted

    def _chip_was_away(self, reading: Reading, earlier: Reading) -> bool:
        if self.meanwhile is None or reading.chip is None or reading.chip != earlier.chip:
            return False
        try:
            between = read_table(self.meanwhile.image, view=self.meanwhile.view, board=earlier.board)
        except InputError:
            return False
        # The reader allows for a chip under some hand, but this chip's own place was seen to be clear.
        return between.chip is None and between.confidence["chip"] > 0.5


def shares_walls(board: Board, wanted: Board) -> bool:
    """Whether the board is the wanted one, turned the same way. That may have corrections."""
    return len(board.walls & wanted.walls) >= _SAME_BOARD * len(wanted.walls)


def turned_to_fit(
    reading: Reading, wanted: Board, image: np.ndarray, faces: Mapping[str, Face], prior: ChipPrior = NO_PRIOR
) -> Reading:
    """Robots keep their cells through a game, however the board or the camera has been turned."""
    quarters = max(range(4), key=lambda quarters: len(reading.board.turned(quarters).walls & wanted.walls))
    if quarters == 0 or not shares_walls(reading.board.turned(quarters), wanted):
        return reading
    return read_table(image, view=reading.view.turned(quarters), faces=faces, prior=prior)


def _with_confidence(reading: Reading, changed: Mapping[str, float]) -> Reading:
    return replace(reading, confidence={**reading.confidence, **changed})
