"""Turns a board and the things on it into the camera's picture, redrawing only what has changed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random

import cv2
import numpy as np

from engine.board import Board, Face
from engine.deal import random_board
from engine.faces import FACES
from simulation.drawing import Box, Sprite, oblong
from simulation.look import Look, random_look
from simulation.room import UNIT_GAIN, Noise, Room, draw_surface, light_map, random_room
from simulation.sections import MARGIN, Gaps, draw_board, random_gaps
from simulation.things import Drawn, Standing, Thing, draw_thing
from simulation.viewpoint import GRID_CORNERS, Viewpoint, random_viewpoint

_BLUR_REACH = 3


@dataclass(frozen=True)
class Setting:
    """All that stays the same through a game."""

    faces: Sequence[Face]
    """Clockwise from the north-west."""
    look: Look = field(default_factory=Look)
    room: Room = field(default_factory=Room)
    view: Viewpoint = field(default_factory=Viewpoint)
    gaps: Gaps = field(default_factory=Gaps)

    @property
    def board(self) -> Board:
        return Board.from_faces(self.faces)

    @property
    def corners(self) -> np.ndarray:
        """The grid's corners in the picture, clockwise from the north-west."""
        return self.view.project([self.gaps.place(x, y) for x, y in GRID_CORNERS])


def random_faces(random: Random) -> list[Face]:
    return [FACES[str(name)] for name in random_board(random).sections]


def random_setting(
    random: Random,
    *,
    faces: Sequence[Face] | None = None,
    size: tuple[int, int] = (1280, 960),
    max_tilt: float = 50,
    overhang: float = 0.6,
) -> Setting:
    view = random_viewpoint(random, size, max_tilt, overhang)
    faces = faces or random_faces(random)
    return Setting(faces, random_look(random), random_room(random), view, random_gaps(random))


class Renderer:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        view, room = setting.view, setting.room
        self.light = self._usual_light = light_map(room, view.size)
        self.noise = Noise(room, view.size)
        self._surface = draw_surface(room, view)
        self._print_pixels = 2 * round(0.58 * float(view.scale_at((8, 8, 0))))
        self._print = self._glaring(draw_board(setting.faces, setting.look, setting.gaps, self._print_pixels))
        self.look_from(view)

    def look_from(self, view: Viewpoint, *, table_too: bool = False) -> None:
        """Show the board after it was pushed across the table or, with `table_too`, the camera was."""
        self.view = view
        if table_too:
            self._surface = draw_surface(self.setting.room, view)
        rim = oblong(-MARGIN, -MARGIN, 16 + MARGIN, 16 + MARGIN)
        rim = np.vstack([rim + (np.roll(rim, 1, axis=0) - rim) * share for share in (0, 0.25, 0.5, 0.75)])
        box = Box.around(view.project(rim), 2).within(view.frame)
        self._bare = self._surface.copy()
        if not box.empty:
            places = view.texture_map(box, np.eye(2) * self._print_pixels, MARGIN * self._print_pixels - 0.5)
            Sprite.from_bgra(box, cv2.remap(self._print, places, None, cv2.INTER_LINEAR)).lay_on(self._bare)
        self._drawn: dict[Thing, Drawn] = {}
        self._picture: np.ndarray | None = None

    def relight(self, factors: Sequence[float]) -> None:
        """Make the light so many times the room's own, per channel."""
        self.light = cv2.transform(self._usual_light, np.diag(factors))
        self._picture = None

    def picture(self, things: Iterable[Thing]) -> np.ndarray:
        """The lit scene without noise, and darker by the noise's offset. The next call draws over it."""
        before, look, room = self._drawn, self.setting.look, self.setting.room
        self._drawn = {
            thing: before.get(thing) or draw_thing(thing, look, room, self.view) for thing in things
        }
        if self._picture is None:
            self._picture = self._develop(self.view.frame)
            return self._picture
        both = before | self._drawn
        for box in _merged(both[thing].box for thing in before.keys() ^ self._drawn.keys()):
            box = box.grown(_BLUR_REACH).within(self.view.frame)
            if not box.empty:
                wider = box.grown(_BLUR_REACH).within(self.view.frame)
                box.of(self._picture)[:] = box.of(self._develop(wider), wider)
        return self._picture

    def photograph(self, things: Iterable[Thing], random: Random) -> np.ndarray:
        return cv2.add(self.picture(things), self.noise.draw(random))

    def _glaring(self, board: np.ndarray) -> np.ndarray:
        if not self.setting.room.glare:
            return board
        steps = np.linspace(-MARGIN, 16 + MARGIN, 48)
        glare = self.setting.room.glare_on(np.dstack(np.meshgrid(steps, steps)))
        shares = cv2.resize(cv2.merge([(glare * 255).astype(np.uint8)] * 4), board.shape[1::-1])
        headroom = cv2.subtract(cv2.merge([board[..., 3].copy()] * 4), board)
        return cv2.add(board, cv2.multiply(headroom, shares, scale=1 / 255))

    def _develop(self, box: Box) -> np.ndarray:
        image = box.of(self._bare).copy()
        here = {thing: drawn for thing, drawn in self._drawn.items() if not drawn.box.within(box).empty}
        for thing in sorted((t for t in here if not isinstance(t, Standing)), key=lambda t: t.height):
            here[thing].shadow.lay_on(image, box)
            here[thing].body.lay_on(image, box)
        # Standing things come after all shadows, the farthest first, and those in the air last.
        x, y, _ = self.view.position
        standing = [thing for thing in here if isinstance(thing, Standing)]
        standing.sort(key=lambda thing: (thing.height > 0.5, -np.hypot(thing.x - x, thing.y - y)))
        for sprite in [here[thing].shadow for thing in standing] + [here[thing].body for thing in standing]:
            sprite.lay_on(image, box)
        image = cv2.multiply(image, box.of(self.light), scale=1 / UNIT_GAIN)
        image = cv2.GaussianBlur(image, (2 * _BLUR_REACH + 1,) * 2, self.setting.room.blur)
        return cv2.addWeighted(image, 1, image, 0, -self.noise.offset)


def _merged(boxes: Iterable[Box]) -> list[Box]:
    """Join boxes that overlap, as a moving piece's old and new places mostly do."""
    merged: list[Box] = []
    for box in boxes:
        touching = [other for other in merged if not other.within(box).empty]
        for other in touching:
            merged.remove(other)
            box = box.joined(other)
        merged.append(box)
    return merged
