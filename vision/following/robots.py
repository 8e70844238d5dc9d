"""Finds each robot in a plan: at home by its look, and elsewhere as a new patch of its colour."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from engine.judging import Glimpse, Hand
from engine.pieces import SIZE, Cell, Color
from vision.following.background import Background
from vision.following.colors import SURE, Palette, label_of
from vision.following.homes import Home, Look
from vision.following.patches import Patch, find_patches, fit_robot
from vision.following.plan import SIDE, Pixels, Point, Projection, disc, grown

_CLEAR_SHARE = 0.5
_GRIP_REACH = 2.5
"""Cells from a hand's fingers within which it may hold a robot."""
_CALM_SECONDS = 0.3
_LEAST_STRAY = 24
_LEAST_CONTRAST = 11.0


@dataclass(frozen=True)
class Scene:
    """One levelled plan, and masks of 0 and 255 of the same size."""

    time: float
    plan: Pixels
    labels: Pixels
    changed: Pixels
    solid: Pixels
    arms: Pixels
    hands: tuple[Hand, ...]


class RobotFinder:
    def __init__(self, feet: Mapping[Color, Point], projection: Projection, background: Background) -> None:
        self.projection = projection
        self._background = background
        plan = background.picture
        self._homes = {robot: Home(foot, projection, plan) for robot, foot in feet.items()}
        self.palette = Palette(
            {r: plan[home.window][cv2.erode(home.outline, disc(1)) > 0] for r, home in self._homes.items()}
        )
        self._markers = {robot: np.zeros((SIDE, SIDE), np.uint8) for robot in feet}
        self._homes_mask = np.zeros((SIDE, SIDE), np.uint8)
        for robot, home in self._homes.items():
            self._markers[robot][home.window] = home.marker * 255
            self._homes_mask[home.window] |= grown(home.outline | home.marker, 2) * 255
        self._last_busy = -math.inf
        self.unclear: list[Cell] = []
        """The homes of which the last `find` could not say whether the robot is there."""
        self.note_background()

    def note_background(self) -> None:
        """Note what has a robot's colour without being one: targets, barriers, markers, a red tablecloth."""
        labels = self.palette.labels(self._background.picture)
        self._printed = {
            robot: (grown(cv2.compare(labels, label_of(robot) + SURE, cv2.CMP_EQ), 1) & ~self._homes_mask)
            | self._markers[robot]
            for robot in self._homes
        }

    def vivid_patches(self, labels: Pixels, changed: Pixels) -> dict[Color, list[Patch]]:
        """New patches in each robot's very colour. They are found first, so as not to be taken for fingers."""
        return {
            robot: list(
                find_patches(
                    cv2.compare(labels, label_of(robot) + SURE, cv2.CMP_EQ) & changed & ~self._printed[robot],
                    self.projection,
                )
            )
            for robot in self._homes
            if robot is not Color.BLACK
        }

    def find(self, scene: Scene, vivid: Mapping[Color, list[Patch]]) -> tuple[Glimpse, ...]:
        self.unclear = []
        if scene.hands:
            self._last_busy = scene.time
        found = {
            robot: [self._fit(robot, patch, scene) for patch in patches if _is_robot(robot, patch, scene)]
            for robot, patches in vivid.items()
        }
        strays = self._strays(scene, self._outlines(chain(*found.values())))
        for robot in self._homes:
            away = found.setdefault(robot, [])
            if not any(glimpse.share >= _CLEAR_SHARE for glimpse in away):
                away += [self._fit(robot, p, scene) for p in strays if self._resembles(robot, p, scene)]
        return tuple(
            glimpse for robot in self._homes for glimpse in self._choose(robot, found, scene, strays)
        )

    def _outlines(self, glimpses: Iterable[Glimpse]) -> Pixels:
        return self.projection.outlines([(g.x, g.y) for g in glimpses if g.share >= 0.3], 1)

    def _choose(
        self, robot: Color, found: Mapping[Color, list[Glimpse]], scene: Scene, strays: list[Patch]
    ) -> list[Glimpse]:
        """There is one robot of each colour: decide between its home and the patches elsewhere."""
        home = self._homes[robot]
        at_home = Glimpse(robot, round(home.place[0], 2), round(home.place[1], 2), spread=0.1)
        away = sorted(filter(_is_over_board, found[robot]), key=lambda glimpse: -glimpse.share)
        clear = [glimpse for glimpse in away[:2] if glimpse.share >= _CLEAR_SHARE]
        is_away = bool(clear) and math.dist(clear[0][1:3], home.place) > 0.7
        if home.is_touched(scene.arms):
            home.disturbed = True
        elif self._is_home(robot, found, scene, may_be_back=not strays and self._is_back(robot, away, scene)):
            if not (is_away and home.disturbed):
                return [at_home]
            clear = [clear[0], at_home]
        elif is_away:
            home.note_no_robot(scene.plan, self._shows_color(robot, scene))
        if len(clear) > 1:
            return [glimpse._replace(maybe_marker=True) for glimpse in clear]
        may_have_dragged = bool(scene.hands) and not home.marker_stayed
        return [glimpse._replace(maybe_marker=may_have_dragged) for glimpse in away[:1]]

    def _is_home(
        self, robot: Color, found: Mapping[Color, list[Glimpse]], scene: Scene, may_be_back: bool
    ) -> bool:
        home = self._homes[robot]
        others = self._outlines(
            glimpse
            for other, glimpses in found.items()
            for glimpse in glimpses
            if other is not robot and math.dist(glimpse[1:3], home.place) < 2.5
        )
        if not (home.disturbed or found[robot] or others[home.window].any()) and home.get_used_to(scene.plan):
            return True
        look = home.look(scene.plan, others)
        if look is Look.ROBOT:
            return True
        if may_be_back and look is not Look.BARE:
            home.note_robot(scene.plan)
            return True
        if look is Look.UNCLEAR:
            self.unclear.append((int(home.place[0]), int(home.place[1])))
        home.disturbed |= bool(found[robot])
        return False

    def _is_back(self, robot: Color, away: list[Glimpse], scene: Scene) -> bool:
        """With no hand about and no trace of it elsewhere, what stands at its home is the robot."""
        home = self._homes[robot]
        return (
            scene.time - self._last_busy >= _CALM_SECONDS
            and all(math.dist(glimpse[1:3], home.place) <= 0.9 or glimpse.share < 0.2 for glimpse in away)
            and self._shows_color(robot, scene)
        )

    def _shows_color(self, robot: Color, scene: Scene) -> bool:
        home = self._homes[robot]
        if robot is Color.BLACK:
            return True
        return bool((scene.labels[home.window][home.marker > 0] & label_of(robot) > 0).mean() > 0.15)

    def _strays(self, scene: Scene, known: Pixels) -> list[Patch]:
        """What else of a robot's size lies apart from the hands: the fifth robot, or one in a glare."""
        mask = scene.changed & ~(grown(scene.arms, 1) | known)
        if Color.BLACK in self._homes:
            mask &= ~self._markers[Color.BLACK]
        return [
            patch
            for patch in find_patches(cv2.morphologyEx(mask, cv2.MORPH_OPEN, disc(2)), self.projection)
            if patch.area >= _LEAST_STRAY
            and all(0 < n < SIZE for n in patch.foot)
            and cv2.countNonZero(patch.mask & scene.solid[patch.window]) > 0.5 * patch.area
            and not self._is_left_behind(patch, scene)
        ]

    def _is_left_behind(self, patch: Patch, scene: Scene) -> bool:
        """Whether it is only the marker and the floor that a robot has uncovered."""
        if cv2.countNonZero(patch.mask & self._homes_mask[patch.window]) < 0.7 * patch.area:
            return False
        return not self._resembles(Color.BLACK, patch, scene)

    def _resembles(self, robot: Color, patch: Patch, scene: Scene) -> bool:
        labels = scene.labels[patch.window][patch.mask > 0]
        if (labels != 0).mean() > 0.4:
            return bool((labels & label_of(robot) > 0).mean() > 0.35)
        # Silver is nearly the floor's colour, and shows only by its highlights and dark edges.
        difference = cv2.absdiff(scene.plan[patch.window], self._background.picture[patch.window])
        mean, deviation = cv2.meanStdDev(difference, mask=patch.mask)
        if deviation.max() < _LEAST_CONTRAST and mean.max() < 5 * _LEAST_CONTRAST:
            return False
        core = cv2.erode(patch.mask, disc(1)) > 0
        return self.palette.nearest(np.median(scene.plan[patch.window][core], axis=0)) is robot

    def _fit(self, robot: Color, patch: Patch, scene: Scene) -> Glimpse:
        labels, arms = scene.labels[patch.window], scene.arms[patch.window]
        # The rim of a robot, and its highlights, are paler than its very colour.
        rim = grown(patch.mask, 1) & (labels & label_of(robot) > 0) & ~self._printed[robot][patch.window]
        mask = patch.mask | (rim & ~arms)
        unknown = grown(arms, 2) | self._printed[robot][patch.window] | (labels >= SURE)
        return fit_robot(
            robot, patch._replace(mask=mask, area=cv2.countNonZero(mask)), unknown, self.projection
        )


def _is_over_board(glimpse: Glimpse) -> bool:
    return all(-0.3 < n < SIZE + 0.3 for n in (glimpse.x, glimpse.y))


def _is_robot(robot: Color, patch: Patch, scene: Scene) -> bool:
    """Whether the patch stands out, as opposed to being a bright spot of a sleeve, a cuff or skin."""
    ring = grown(patch.mask, 4) > grown(patch.mask, 2)
    on_arm = scene.arms[patch.window][ring] > 0
    akin = float((on_arm & (scene.labels[patch.window][ring] & label_of(robot) > 0)).mean())
    if any(math.dist(patch.foot, hand[:2]) < _GRIP_REACH for hand in scene.hands):
        return akin < 0.4 or patch.area >= 20
    return akin < 0.25 and float(on_arm.mean()) < 0.6
