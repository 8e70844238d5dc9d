"""Finds whatever may be a robot, and where its foot stands. `robots` decides which is which."""

from math import dist
from typing import NamedTuple

import numpy as np

from engine.pieces import SIZE
from vision.networks import RobotOutput, probabilities, run_network
from vision.patches import MIRROR, ROBOT_WINDOW, standing_axes, turned_axes
from vision.reading.flat import MARGIN, FlatBoard

_LEAST_CHANCE_TO_CHECK = 0.03  # Of a robot, for a closer look.
_MOST_DETECTIONS = 16
# Two feet cannot be closer than a robot's width of 0.8 cells.
_SAME_ROBOT = 0.5
_STEEP = 0.8  # The lean, in cells for each cell of height, at which one robot hides another.
STEEPEST_LEARNT = 3.0  # Past this lean the network misplaces the foot.
_ROBOT_WIDTH = 0.68  # Cells: the least distance between two feet, allowing for error.
_SCATTERED = 0.22  # Cells of spread from which a detection has no one place.
_PLAIN = 0.05  # The chance of no robot, for a plain one.
_MOSTLY = 0.6  # The chance from which a colour is a detection's own.
_BEHIND = 1.35  # Cells from a foot to that of a robot hidden behind it.
_HIDDEN_FOOT_ERROR = 0.08  # Cells.
_VERY_STEEP = 2.0  # The lean from which the network puts a hidden foot up to a cell too far back.
_LOST_FOOT_ERROR = 0.25  # Cells: so much that no cell is sure.

# The closer looks: shifted, turned and mirrored a little, so that their disagreement shows doubt.
_SHIFTS = 0.09 * turned_axes(np.arange(8) * 3 * np.pi / 4)[:, :, 0]
_TWISTS = turned_axes(np.array([-0.12, -0.04, 0.04, 0.12]))
_VIEWS = np.concatenate([_TWISTS, _TWISTS @ MIRROR])


class Detection(NamedTuple):
    """Something that may be a robot."""

    foot: np.ndarray
    spread: float
    """How far off the foot may be, in cells: mostly, how far the looks disagree."""
    chances: np.ndarray
    """By `RobotOutput.COLOR`."""
    covered: float


class _Outputs(NamedTuple):
    """The network's answers, with a row for each patch."""

    feet: np.ndarray
    chances: np.ndarray
    covered: np.ndarray


def detect_robots(flat: FlatBoard, points: np.ndarray) -> tuple[list[Detection], np.ndarray]:
    """The detections near these points, and the chance that each point is covered."""
    scan = _run_network(flat, points, np.eye(2))
    feet = scan.feet[_distinct(scan, 2 * _MOST_DETECTIONS, _SAME_ROBOT / 2)]
    if len(feet):
        closer = _run_network(flat, feet, MIRROR)
        feet = closer.feet[_distinct(closer, _MOST_DETECTIONS, _SAME_ROBOT)]
    if not len(feet):
        return [], scan.covered
    detections = _detect_closely(flat, feet)
    detections += _hidden_behind(flat, detections)
    distinct = [detection for detection in detections if not _is_duplicate(detection, detections)]
    return [_doubted_if_behind(flat, detection, distinct) for detection in distinct], scan.covered


def _detect_closely(flat: FlatBoard, points: np.ndarray) -> list[Detection]:
    shifted = (points[:, None] + _SHIFTS).reshape(-1, 2)
    looks = _run_network(flat, shifted, np.tile(_VIEWS, (len(points), 1, 1)))
    each = _Outputs(*(part.reshape(len(points), len(_VIEWS), -1) for part in looks))
    mean = _Outputs(*(part.mean(1) for part in each))
    beyond = np.maximum(np.linalg.norm(flat.camera.lean(points), axis=1) - STEEPEST_LEARNT, 0)
    spreads = each.feet.std(1).max(1) + 0.25 * beyond
    return [
        Detection(mean.feet[n], float(spreads[n]), mean.chances[n], float(mean.covered[n, 0]))
        for n in _distinct(mean, _MOST_DETECTIONS, _SAME_ROBOT)
    ]


def _hidden_behind(flat: FlatBoard, detections: list[Detection]) -> list[Detection]:
    """Robots that show only their heads behind another in a steep view, and which the first scan misses."""
    found: list[Detection] = []
    for front in detections:
        lean = flat.camera.lean(front.foot)
        if np.linalg.norm(lean) < _STEEP or front.chances[RobotOutput.NO_ROBOT] > 0.5:
            continue
        for detection in _detect_closely(flat, (front.foot + _BEHIND * lean / np.linalg.norm(lean))[None]):
            is_apart = all(dist(detection.foot, other.foot) > _SAME_ROBOT for other in detections + found)
            if is_apart and detection.chances.argmax() not in (front.chances.argmax(), RobotOutput.NO_ROBOT):
                found.append(detection._replace(spread=detection.spread + _HIDDEN_FOOT_ERROR))
    return found


def _doubted_if_behind(flat: FlatBoard, detection: Detection, detections: list[Detection]) -> Detection:
    """With a wide spread, if another robot's body hides its foot in a very steep view."""
    lean = complex(*flat.camera.lean(detection.foot))
    if abs(lean) < _VERY_STEEP:
        return detection
    for front in filter(_is_plain, detections):
        # The real part is the height at which the line of sight to the foot passes the robot in front.
        passing = complex(*(detection.foot - front.foot)) / lean
        if 0 < passing.real < 1 and abs(passing.imag * lean) < _ROBOT_WIDTH / 2:
            return detection._replace(spread=max(detection.spread, _LOST_FOOT_ERROR))
    return detection


def _is_duplicate(detection: Detection, detections: list[Detection]) -> bool:
    """Whether it is only the average of patches between two robots, some of which found each.

    With a colour and a cell that no sharper detection has, it is all that is seen of a half-hidden robot.
    """
    sharper = [other for other in detections if other.spread < detection.spread]
    color = detection.chances[: RobotOutput.NO_ROBOT].argmax()
    is_taken = any(other.chances[color] > _MOSTLY or _cell(other) == _cell(detection) for other in sharper)
    if detection.chances[color] > _MOSTLY and not is_taken:
        return False
    plain = [other for other in sharper if _is_plain(other) and other.spread < detection.spread / 2]
    room = _ROBOT_WIDTH + (detection.spread if detection.spread > _SCATTERED else 0)
    return any(dist(detection.foot, other.foot) < room for other in plain)


def _cell(detection: Detection) -> list[float]:
    return np.floor(detection.foot).clip(0, SIZE - 1).tolist()


def _is_plain(detection: Detection) -> bool:
    return bool(detection.chances[RobotOutput.NO_ROBOT] < _PLAIN)


def _run_network(flat: FlatBoard, points: np.ndarray, views: np.ndarray) -> _Outputs:
    axes = standing_axes(flat.camera.lean(points)) @ views
    outputs = run_network("robots", ROBOT_WINDOW.cut(flat.image, points + MARGIN, axes))
    return _Outputs(
        points + (axes @ outputs[:, RobotOutput.FOOT, None])[..., 0],
        probabilities(outputs[:, RobotOutput.COLOR]),
        0.5 + 0.5 * np.tanh(outputs[:, RobotOutput.COVERED] / 2),
    )


def _distinct(looks: _Outputs, most: int, apart: float) -> list[int]:
    """The likeliest looks that show a robot, leaving out repeats of the same one."""
    empty = looks.chances[:, RobotOutput.NO_ROBOT]
    kept: list[int] = []
    for index in np.argsort(empty, kind="stable"):
        if 1 - empty[index] < _LEAST_CHANCE_TO_CHECK or len(kept) == most:
            break
        if (np.linalg.norm(looks.feet[kept] - looks.feet[index], axis=1) > apart).all():
            kept.append(int(index))
    return kept
