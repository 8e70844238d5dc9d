"""Finds each robot in a plan: at home by its look, and elsewhere as a new patch of its colour."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from itertools import chain

import cv2
import numpy as np

from engine.judging import Glimpse
from engine.pieces import SIZE, Cell, Color
from vision.following.background import FLOOR_LEVEL, Background
from vision.following.colors import SURE, Palette, label_of, very_color
from vision.following.homes import Home, Look
from vision.following.patches import Patch, find_patches, fit_robot
from vision.following.plan import SIDE, Pixels, Point, Projection, disc, grown, off_board
from vision.following.scene import Scene
from vision.following.strays import Stray, find_strays

Found = Mapping[Color, list[Glimpse]]

_CLEAR_SHARE = 0.5
_GRIP_REACH = 2.5
"""Cells from a hand's fingers within which it may hold a robot."""
_SHADOW = 1.6
"""Cells from a robot within which a faint change may be its shadow."""
_STRAY_SPREAD = 0.25
_FLOOR_TOLERANCE = 16.0
_CALM_SECONDS = 0.3


class RobotFinder:
    def __init__(self, feet: Mapping[Color, Point], projection: Projection, background: Background) -> None:
        self.projection = projection
        self.unclear: list[Cell] = []
        """The homes of which the last `find` could not say whether the robot is there."""
        self._background = background
        self._homes = {robot: Home(foot, projection, background.picture) for robot, foot in feet.items()}
        evened = background.evened(background.picture)
        self._palette = Palette(
            {r: evened[home.window][cv2.erode(home.outline, disc(1)) > 0] for r, home in self._homes.items()}
        )
        self._last_busy = -math.inf
        self._last_stray = (-1.0, -1.0)
        self.note_background()

    def note_background(self) -> None:
        """Note what has a robot's colour without being one: targets, barriers, markers, a red tablecloth."""
        labels, homes = self.labels(self._background.picture), _regions(self._homes.values())
        self._printed: dict[Color, Pixels] = {}
        self._ignored: dict[Color, Pixels] = {}
        for robot, home in self._homes.items():
            self._printed[robot] = grown(very_color(labels, robot), 1) & ~homes
            self._ignored[robot] = self._printed[robot] & off_board()
            self._ignored[robot][home.window] |= home.marker * np.uint8(255)

    def labels(self, plan: Pixels) -> Pixels:
        return self._palette.labels(self._background.evened(plan))

    def vivid_patches(self, labels: Pixels, changed: Pixels) -> dict[Color, list[Patch]]:
        """New patches in each robot's very colour. These come first, so as not to be taken for fingers."""
        vivid: dict[Color, list[Patch]] = {robot: [] for robot in self._homes}
        for robot in vivid.keys() - {Color.BLACK}:
            mask = very_color(labels, robot) & changed & ~self._ignored[robot]
            vivid[robot] = [
                p for p in find_patches(mask, self.projection) if _is_new(p, self._printed[robot])
            ]
        return vivid

    def find(self, scene: Scene, vivid: Mapping[Color, list[Patch]]) -> tuple[Glimpse, ...]:
        self.unclear = []
        if any(max(abs(hand.x - SIZE / 2), abs(hand.y - SIZE / 2)) < SIZE / 2 + 1.5 for hand in scene.hands):
            self._last_busy = scene.time
        for home in self._homes.values():
            home.feel(scene.arms)
        found = {
            robot: [self._fit(robot, patch, scene) for patch in patches if _stands_out(robot, patch, scene)]
            for robot, patches in vivid.items()
        }
        is_calm = scene.time - self._last_busy >= _CALM_SECONDS
        for stray in self._strays(scene, found):
            robot = self._owner(stray, scene)
            if robot and not any(map(_is_clear, found[robot])):
                found[robot].append(Glimpse(robot, stray.x, stray.y, stray.fill, _STRAY_SPREAD))
                self._last_stray = stray.x, stray.y
        return tuple(chain(*(self._choose(robot, found, scene, is_calm) for robot in self._homes)))

    def _strays(self, scene: Scene, found: Found) -> list[Stray]:
        def is_sought(robot: Color, home: Home) -> bool:
            return home.disturbed and not any(map(_is_clear, found[robot]))

        if not any(is_sought(robot, home) for robot, home in self._homes.items()):
            return []
        explained = self._outlines(chain(*found.values()), 2)
        explained |= _regions(home for home in self._homes.values() if not home.is_known_bare)
        strays = find_strays(scene, self._background.picture, explained, self.projection)
        casters = [glimpse[1:3] for glimpse in chain(*found.values())]
        casters += [home.place for robot, home in self._homes.items() if robot is not Color.BLACK]
        strays = [s for s in strays if s.wiped > 0.4 or all(math.dist(s[:2], c) > _SHADOW for c in casters)]
        return sorted(strays, key=lambda stray: math.dist(stray[:2], self._last_stray) > 0.5)

    def _owner(self, stray: Stray, scene: Scene) -> Color | None:
        window, body = stray.body.window, stray.body.mask > 0
        labels = scene.labels[window][body]
        for robot in self._homes:
            if (labels & label_of(robot) > 0).mean() > 0.5:
                return robot
        color, before = (
            np.median(self._background.evened(plan)[window][body], axis=0)
            for plan in (scene.plan, self._background.picture)
        )
        # Floor that has come out of a robot's shadow looks much like silver.
        is_floor = np.abs(color - FLOOR_LEVEL).max() < _FLOOR_TOLERANCE < (color - before).mean() * 2
        return None if is_floor else self._palette.nearest(color)

    def _choose(self, robot: Color, found: Found, scene: Scene, is_calm: bool) -> list[Glimpse]:
        """There is one robot of each colour: decide between its home and the patches elsewhere."""
        home = self._homes[robot]
        away = sorted(filter(_is_over_board, found[robot]), key=lambda glimpse: -glimpse.share)
        clear = list(filter(_is_clear, away[:2]))
        is_away = bool(clear) and math.dist(clear[0][1:3], home.place) > 0.7
        if home.marker.any() and not home.is_touched:
            # With no hand about and no trace of it elsewhere, what stands at its home is the robot.
            nowhere_else = all(math.dist(g[1:3], home.place) <= 0.9 or g.share < 0.2 for g in away)
            if self._is_home(robot, found, scene, by_elimination=is_calm and nowhere_else):
                at_home = Glimpse(robot, round(home.place[0], 2), round(home.place[1], 2), spread=0.1)
                if not (is_away and home.disturbed):
                    return [at_home]
                clear = [clear[0], at_home]
            elif is_away:
                self._note_departure(robot, found, scene)
        if len(clear) > 1:
            return [glimpse._replace(maybe_marker=True) for glimpse in clear]
        may_have_dragged = bool(scene.hands) and not home.marker_stayed
        return [glimpse._replace(maybe_marker=may_have_dragged) for glimpse in away[:1]]

    def _is_home(self, robot: Color, found: Found, scene: Scene, *, by_elimination: bool) -> bool:
        home = self._homes[robot]
        others = chain(*(glimpses for other, glimpses in found.items() if other is not robot))
        near = [glimpse for glimpse in others if math.dist(glimpse[1:3], home.place) < 2.5]
        if not (home.disturbed or found[robot] or near) and home.get_used_to(scene.plan):
            return True
        look = home.look(scene.plan, self._outlines(near, 1))
        if look is Look.ROBOT:
            return True
        if look is Look.OTHER and not (scene.changed[home.window] & home.outline).any():
            # The edge of an arm's shadow lies across it.
            look = Look.UNCLEAR
        # The fifth robot is too easily overlooked elsewhere to be placed by elimination.
        if (
            by_elimination
            and robot is not Color.BLACK
            and look is not Look.BARE
            and self._shows_color(robot, scene)
        ):
            home.note_robot(scene.plan)
            return True
        if look is Look.UNCLEAR:
            self.unclear.append((int(home.place[0]), int(home.place[1])))
        home.disturbed |= bool(found[robot]) or look is Look.OTHER
        return False

    def _note_departure(self, robot: Color, found: Found, scene: Scene) -> None:
        home = self._homes[robot]
        if not home.is_known_bare:
            occupied = self._outlines(chain(*found.values()), 2) | grown(scene.arms, 2)
            self._background.adopt(scene.plan, _regions([home]) & ~occupied)
        home.note_no_robot(scene.plan, self._shows_color(robot, scene))
        if not home.marker.any():
            self.note_background()

    def _shows_color(self, robot: Color, scene: Scene) -> bool:
        home = self._homes[robot]
        labels = scene.labels[home.window][home.marker > 0]
        return robot is Color.BLACK or bool((labels & label_of(robot) > 0).mean() > 0.15)

    def _outlines(self, glimpses: Iterable[Glimpse], margin: int) -> Pixels:
        return self.projection.outlines([(g.x, g.y) for g in glimpses if g.share >= 0.3], margin)

    def _fit(self, robot: Color, patch: Patch, scene: Scene) -> Glimpse:
        labels, arms = scene.labels[patch.window], scene.arms[patch.window]
        ignored = self._ignored[robot][patch.window]
        # The rim of a robot, and its highlights, are paler than its very colour.
        rim = grown(patch.mask, 1) & (labels & label_of(robot) > 0) & ~ignored & ~arms
        mask = patch.mask | rim
        unknown = grown(arms, 2) | ignored | (labels >= SURE)
        whole = patch._replace(mask=mask, area=cv2.countNonZero(mask))
        return fit_robot(robot, whole, unknown, very_color(labels, robot) & ~arms, self.projection)


def _regions(homes: Iterable[Home]) -> Pixels:
    mask = np.zeros((SIDE, SIDE), np.uint8)
    for home in homes:
        mask[home.window] |= home.region
    return mask


def _is_clear(glimpse: Glimpse) -> bool:
    return glimpse.share >= _CLEAR_SHARE


def _is_over_board(glimpse: Glimpse) -> bool:
    return all(-0.3 < n < SIZE + 0.3 for n in (glimpse.x, glimpse.y))


def _is_new(patch: Patch, printed: Pixels) -> bool:
    """A robot may stand on a target of its own colour, but a target beside a finger is no robot."""
    return bool(cv2.countNonZero(patch.mask & ~printed[patch.window]) >= max(5, 0.2 * patch.area))


def _stands_out(robot: Color, patch: Patch, scene: Scene) -> bool:
    """As opposed to being a bright spot of a sleeve, a cuff or skin."""
    arms = scene.arms[patch.window]
    if not arms.any():
        return True
    ring = grown(patch.mask, 4) > grown(patch.mask, 2)
    on_arm = arms[ring] > 0
    akin = float((on_arm & (scene.labels[patch.window][ring] & label_of(robot) > 0)).mean())
    if any(math.dist(patch.foot, hand[:2]) < _GRIP_REACH for hand in scene.hands):
        return akin < 0.4 or patch.area >= 20
    return akin < 0.25 and float(on_arm.mean()) < 0.6
