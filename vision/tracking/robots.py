"""Decides which detections are robots. There is one robot of each colour, and it has a marker."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from engine.judging import Hand, SeenRobot
from engine.judging.courses import cell_at
from engine.pieces import Cell, Color
from vision.tracking.detections import Detection
from vision.tracking.feet import Feet, SecondOpinion
from vision.tracking.top_view import Pixels, Point, beyond_board, touches

ARM_REACH = 0.7  # Cells from an arm within which a robot may well be overlooked. Tuned.

_OVERHANG = 0.8  # Cells by which a held robot may be off the board.
_SAME_PLACE = 0.4  # Cells within which a standing robot has not moved: half its width.
_ROBOT_WIDTH = 0.65  # Cells within which two feet cannot stand: 0.8, less the error of a detection.
_APART = 2.0  # Cells from which another robot is plainly elsewhere.
_HAND_REACH = 3.0  # Cells from a grip within which that hand may have taken a robot. Tuned.
_SHADOW_REACH = 3.0  # Cells from an arm on which its shadow may fall. Tuned.
_WHOLE = 0.55  # The share in sight from which a robot beside an arm is worth a close-up. Tuned.
_MOST_CLOSE_UPS = 3  # In one frame, which bounds its work.
_FIRST_WEIGHT = 0.5  # Of the tracking network's odds, beside those of a close-up. Tuned.
_SURE = 4.0  # Odds that need no close-up: 98%.
_CLOSE_UP_PLACES = 2.0  # Odds from which a close-up says better where the foot is. Tuned.
_CLEAR_LEAD = 2.5  # Odds by which the likeliest detection of a colour rules out another. Tuned.

# Taken off the odds beside an arm. All three are tuned.
_BESIDE_AN_ARM = 1.5
_OVER_A_MARKER = 5.0  # Half a marker looks like half a robot.
_FIFTH_ROBOT = 3.5  # A shadow looks like silver.


class RobotFinder:
    def __init__(self, homes: Mapping[Color, Point]) -> None:
        self._homes = {robot: complex(*home) for robot, home in homes.items()}
        self._last = {robot: Detection(home, _SURE, 0.1, 1.0) for robot, home in self._homes.items()}
        self._standing = set(homes)
        """The robots that are known to be there still, as no arm has come near."""
        self._unhandled = set(homes)
        """Those that no hand has come near since they were last detected."""
        self._feet = Feet()

    def seen_robots(
        self, detections: Mapping[Color, Sequence[Detection]], arms: Pixels, close_up: SecondOpinion
    ) -> tuple[SeenRobot, ...]:
        weighed: dict[Color, list[Detection]] = {robot: [] for robot in detections}
        doubtful: list[tuple[Color, Detection]] = []
        for robot, candidates in detections.items():
            if known := self._still_standing(robot, candidates, arms):
                weighed[robot].append(known._replace(odds=2 * _SURE))
            else:
                doubtful += [(robot, d) for d in candidates[:3] if beyond_board(d.place) < _OVERHANG]
                last = self._last[robot]
                is_overlooked = all(abs(detection.place - last.place) > ARM_REACH for detection in candidates)
                if is_overlooked and not touches(arms, last.place, ARM_REACH):
                    doubtful.append((robot, last._replace(odds=-_SURE / 2, share=1.0)))
        close_ups = _MOST_CLOSE_UPS
        for robot, detection in sorted(doubtful, key=lambda pair: -pair[1].odds):
            handicap = self._handicap(robot, detection.place, arms)
            odds, place = _FIRST_WEIGHT * detection.odds - handicap, detection.place
            if detection.odds > _SURE + handicap / 2:
                odds = detection.odds
            elif close_ups and (not handicap or detection.odds > 0 or detection.share > _WHOLE):
                close_ups -= 1
                others = _sure_places(weighed, robot)
                place = place if handicap else _clear_of(place, others.values())
                elsewhere = {other for other, at in others.items() if abs(at - place) > _APART}
                second, foot = close_up(robot, place, elsewhere)
                odds, place = odds + second, (place + 2 * foot) / 3 if second > _CLOSE_UP_PLACES else place
            weighed[robot].append(detection._replace(place=place, odds=odds))
        seen_robots = chain(*(self._likeliest(robot, own) for robot, own in weighed.items()))
        return tuple(self._on_its_foot(seen, arms, close_up) for seen in seen_robots)

    def shaded(self, seen_robots: Sequence[SeenRobot], hands: Sequence[Hand], arms: Pixels) -> Iterator[Cell]:
        """The cells of robots that are lost in an arm's shadow, where no hand can have taken them."""
        seen = {seen_robot.robot for seen_robot in seen_robots}
        self._unhandled |= seen
        for robot in list(self._unhandled):
            place = self._last[robot].place
            if any(abs(complex(hand.x, hand.y) - place) < _HAND_REACH for hand in hands):
                self._unhandled.remove(robot)
            elif robot not in seen and touches(arms, place, _SHADOW_REACH):
                yield cell_at(place)

    def _still_standing(
        self, robot: Color, detections: Sequence[Detection], arms: Pixels
    ) -> Detection | None:
        known = self._last[robot].place
        if robot not in self._standing or touches(arms, known, ARM_REACH):
            return None
        near = (detection for detection in detections if abs(detection.place - known) < _SAME_PLACE)
        return next(
            (detection for detection in near if detection.odds > max(detections[0].odds - _CLEAR_LEAD, -1)),
            None,
        )

    def _on_its_foot(self, seen: SeenRobot, arms: Pixels, close_up: SecondOpinion) -> SeenRobot:
        place = complex(seen.x, seen.y)
        is_moved = abs(place - self._homes[seen.robot]) > _SAME_PLACE
        is_clear = is_moved and seen.robot in self._standing and not touches(arms, place, ARM_REACH)
        foot = self._feet.foot(seen.robot, place, is_clear, close_up)
        return seen if foot == place else seen._replace(x=round(foot.real, 2), y=round(foot.imag, 2))

    def _handicap(self, robot: Color, place: complex, arms: Pixels) -> float:
        if not touches(arms, place, ARM_REACH):
            return 0.0
        if abs(place - self._homes[robot]) < ARM_REACH:
            return _OVER_A_MARKER
        return _FIFTH_ROBOT if robot is Color.BLACK else _BESIDE_AN_ARM

    def _likeliest(self, robot: Color, detections: list[Detection]) -> Iterator[SeenRobot]:
        detections = sorted(detections, key=lambda detection: -detection.odds)[:2]
        if len(detections) == 2 and abs(detections[0].place - detections[1].place) < _ROBOT_WIDTH:
            detections.pop()  # A close-up has found the same robot again.
        likely = [
            detection
            for detection in detections
            if detection.odds > max(0.0, detections[0].odds - _CLEAR_LEAD)
        ]
        self._standing.discard(robot)
        if len(likely) == 1:
            self._last[robot] = likely[0]
            if likely[0].odds > _SURE and likely[0].share > _WHOLE:
                self._standing.add(robot)
        for place, odds, error, share in likely:
            in_sight = min(1.0, max(0.05, share)) / (1 + math.exp(-odds))
            x, y, share, spread = (round(n, 2) for n in (place.real, place.imag, in_sight, error))
            yield SeenRobot(robot, x, y, share, spread, maybe_marker=len(likely) > 1)


def _sure_places(weighed: Mapping[Color, Sequence[Detection]], but_for: Color) -> dict[Color, complex]:
    others = (
        (robot, detection)
        for robot, detections in weighed.items()
        if robot is not but_for
        for detection in detections
    )
    return {robot: detection.place for robot, detection in others if detection.odds > _SURE}


def _clear_of(place: complex, robots: Iterable[complex]) -> complex:
    """A faint detection is drawn towards a plain robot beside it, though two cannot stand so close."""
    for robot in robots:
        if _SAME_PLACE / 2 < abs(place - robot) < _ROBOT_WIDTH:
            return robot + (place - robot) / abs(place - robot)
    return place
