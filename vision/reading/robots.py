"""Decides which detection is which robot, on what cell it stands, and how sure that is."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.board import Board
from engine.pieces import DIRECTIONS, FLOOR, ROBOT_COLORS, SIZE, Cell, Color, is_floor, neighbour
from vision.networks import Print, RobotOutput
from vision.reading.detections import STEEPEST_LEARNT, Detection, detect_robots
from vision.reading.flat import FlatBoard
from vision.reading.floor_pattern import FloorPattern
from vision.reading.hues import chroma
from vision.reading.symbols import classify_symbols

_MIDDLES = np.array(FLOOR) + 0.5
# Points just off the board, where a robot that is out of play may stand.
_BESIDE = np.array(
    [p for n in range(SIZE) for side in (-0.8, SIZE + 0.8) for p in ((n + 0.5, side), (side, n + 0.5))]
)

# A foot this far past the floor's edge, in cells, is not in the game.
_OFF_THE_FLOOR = 0.3
_FOOT_ERROR = 0.055  # Cells: a standard deviation.
# No chance is taken to be smaller than this: the network learnt from drawings.
_LEAST = 0.002
# Before looking: a board holds all four coloured robots or none, and seldom anything between.
_BY_COLORS_ABSENT = np.array([1, 0.08, 0.02, 0.01, 0.03])
_FIFTH_ROBOT = 0.7  # The prior odds that a game has one.
_PRINT_VETO = 0.05  # The odds left to a robot where the print is in plain sight.
# A black robot is a little like the centre plate or a sand timer, but those are likelier still.
_TRUST_IN_BLANK = 0.4
_BELLY = 0.3  # Cells above the floor at which a robot's colour is plainest.
# Over silver robots the floor's print has not been found more alike than 0.35.
_PRINT_SHOWS = (0.4, 0.6)
_LEFT_OVER = 0.04  # The chance of a colour below which a robot only has it by elimination.
_SURELY_COVERED = 0.75  # The chance that a hand is on a cell.
_MOST_DETECTIONS = 8  # Every way to assign these to five colours is weighed.
# Chroma, in levels of 255, that the floor's yellow stripes do not reach.
_VIVID = 70
_MARKER_PIXELS = 25  # The side of a marker.
# The share of a marker's square that a piece of another artwork fills.
_UNKNOWN_PIECE = (0.06, 0.45)
_DOUBTFUL = 0.5  # The share of its confidence that a doubted robot keeps.
_CERTAIN = 0.98  # The chance from which no other robot can be on its cell.


class RobotsSeen(NamedTuple):
    cells: dict[Color, Cell]
    feet: dict[Color, tuple[float, float]]
    confidence: dict[Color, float]
    """For all five colours: in its cell, or in its absence."""
    covered: frozenset[Cell]
    """The cells under a hand or some other foreign thing."""


def read_robots(flat: FlatBoard, board: Board) -> RobotsSeen:
    detections, covered_chances = detect_robots(flat, np.array(flat.candidate_cells) + 0.5)
    unseen = {cell for cell in FLOOR if not flat.in_frame[cell[::-1]]}
    floor = FloorPattern(flat)
    covered = frozenset(
        cell
        for cell, chance in zip(flat.candidate_cells, covered_chances, strict=True)
        # Glare looks like a pale sleeve, but the print shows through it.
        if chance > _SURELY_COVERED
        and cell not in unseen
        and floor.likeness(np.add(cell, 0.5)) < _PRINT_SHOWS[1]
    )
    on_the_floor = [each for each in detections if _distance_off_floor(each.foot) < _OFF_THE_FLOOR]
    detections = _checked_against_print(flat, floor, on_the_floor)
    detections.sort(key=lambda detection: detection.chances[RobotOutput.NO_ROBOT])
    seen = RobotsSeen({}, {}, {}, covered)
    shares = assign_colors(detections[:_MOST_DETECTIONS])
    taken = {_nearest_cell(detection) for detection, chance in shares if detection and chance > _CERTAIN}
    for color, (detection, chance) in zip(ROBOT_COLORS, shares, strict=True):
        seen.confidence[color] = chance
        if detection is not None:
            _place(seen, color, detection, board, taken)
    missing = [color for color in ROBOT_COLORS if color not in seen.cells]
    if seen.cells and (expected := set(missing) - {Color.BLACK}):
        for color in expected - _colors_beside(flat):
            seen.confidence[color] *= _DOUBTFUL
    # Finding none proves nothing in a view, or among pieces, that the network does not know.
    is_too_steep = np.linalg.norm(flat.camera.lean(_MIDDLES), axis=1).max() > STEEPEST_LEARNT
    if not seen.cells and (is_too_steep or _has_unknown_pieces(flat, board)):
        seen.confidence.update(dict.fromkeys(missing, _DOUBTFUL))
    for color in missing:
        # Hands go where robots are, while the frame's edge cuts where it happens to.
        seen.confidence[color] *= math.exp(-0.06 * len(covered) - 0.01 * len(unseen))
    return seen


def assign_colors(detections: Sequence[Detection]) -> list[tuple[Detection | None, float]]:
    """Give each colour at most one detection, and each detection at most one colour.

    Weighs every way to do so. Returns the likeliest, with each colour's chance over all the ways.
    """
    absent = len(detections)
    odds = np.ones((len(ROBOT_COLORS), absent + 1))
    for index, detection in enumerate(detections):
        chances = detection.chances + _LEAST
        odds[:, index] = chances[: RobotOutput.NO_ROBOT] / chances[RobotOutput.NO_ROBOT]
    odds[ROBOT_COLORS.index(Color.BLACK), :absent] *= _FIFTH_ROBOT
    choices = np.indices((absent + 1,) * len(ROBOT_COLORS), sparse=True)
    weights = _BY_COLORS_ABSENT[sum((choice == absent).astype(int) for choice in choices[:-1])]
    for color, choice in enumerate(choices):
        weights = weights * odds[color, choice]
        for earlier in choices[:color]:
            weights *= (choice != earlier) | (choice == absent)
    best = map(int, np.unravel_index(weights.argmax(), weights.shape))
    options, total = [*detections, None], weights.sum()
    return [(options[n], float(weights.take(n, color).sum() / total)) for color, n in enumerate(best)]


def _checked_against_print(
    flat: FlatBoard, floor: FloorPattern, detections: list[Detection]
) -> list[Detection]:
    """A robot hides what is printed under it, which a shadow or a symbol does not."""
    if not detections:
        return []
    kinds = classify_symbols(flat, np.array([detection.foot for detection in detections])).kinds
    hidden = kinds[:, Print.HIDDEN] + _TRUST_IN_BLANK * kinds[:, Print.BLANK]
    checked, fifth = [], ROBOT_COLORS.index(Color.BLACK)
    for detection, support in zip(detections, np.clip(2 * hidden**2.5, _PRINT_VETO, None), strict=True):
        chances = detection.chances.copy()
        chances[: RobotOutput.NO_ROBOT] *= support
        if chances[fifth] > _LEFT_OVER / 2:
            likeness = floor.likeness(detection.foot + _BELLY * flat.camera.lean(detection.foot))
            chances[fifth] *= np.interp(likeness, _PRINT_SHOWS, (1, _PRINT_VETO / 2))
        checked.append(detection._replace(chances=chances / chances.sum()))
    return checked


def _place(seen: RobotsSeen, color: Color, detection: Detection, board: Board, taken: set[Cell]) -> None:
    cell, chance = _nearest_cell(detection), _chance_of_cell(detection, taken)
    # A colour that it hardly shows is only the one that was left over.
    if detection.chances[ROBOT_COLORS.index(color)] < _LEFT_OVER or cell in board.barriers:
        chance *= _DOUBTFUL
    seen.confidence[color] *= chance * min(1.0, 1.2 - detection.covered)
    rival = next((other for other, at in seen.cells.items() if at == cell), None)
    if rival:
        seen.confidence[color] = 0.0
        seen.confidence[rival] *= _DOUBTFUL
    else:
        seen.cells[color] = cell
        seen.feet[color] = float(detection.foot[0]), float(detection.foot[1])


def _nearest_cell(detection: Detection) -> Cell:
    return FLOOR[int(np.linalg.norm(_MIDDLES - detection.foot, axis=1).argmin())]


def _chance_of_cell(detection: Detection, taken: set[Cell]) -> float:
    """That the foot is truly on the nearest cell."""
    cell = _nearest_cell(detection)
    error = math.hypot(_FOOT_ERROR, 1.5 * detection.spread) * math.sqrt(2)
    chance = 1.0
    for direction in DIRECTIONS:
        room = 0.5 - (detection.foot - cell - 0.5) @ direction.step
        # Beyond the border, or under another robot, lies no cell to be mistaken for.
        other = neighbour(cell, direction)
        room += _OFF_THE_FLOOR / 2 * (other in taken or not is_floor(other))
        chance *= (1 + math.erf(room / error)) / 2
    return chance


def _has_unknown_pieces(flat: FlatBoard, board: Board) -> bool:
    """Whether several cells with no symbol hold something colourful that is too small for a marker."""
    bare = set(flat.candidate_cells) - {target.cell for target in board.targets} - set(board.barriers)
    vivid = [np.abs(chroma(flat.symbol_at(np.add(cell, 0.5), _MARKER_PIXELS))) > _VIVID for cell in bare]
    return sum(_UNKNOWN_PIECE[0] < pixels.mean() < _UNKNOWN_PIECE[1] for pixels in vivid) >= 2


def _distance_off_floor(foot: np.ndarray) -> float:
    return float(np.abs(_MIDDLES - foot).max(1).min() - 0.5)


def _colors_beside(flat: FlatBoard) -> set[Color]:
    detections, _ = detect_robots(flat, _BESIDE)
    return {
        color
        for detection in detections
        for color, chance in zip(ROBOT_COLORS, detection.chances, strict=False)
        if chance > 0.9 and _distance_off_floor(detection.foot) > _OFF_THE_FLOOR + 2 * detection.spread
    }
