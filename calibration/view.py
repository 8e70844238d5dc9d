"""The map between the board and one camera's picture of it.

A board point goes through four steps: its section's small shift on the table, the parallax of its height,
the plane's homography, and the lens. So board coordinates stay those of a perfect board, whatever the gaps.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.errors import CalibrationError
from calibration.geometry import (
    BOARD_CORNERS,
    HALF,
    SIZE,
    Array,
    Image,
    Lens,
    as_points,
    dense_map,
    halved,
    resizing,
    section_of,
    transform,
)
from calibration.pose import CameraPose, recover_camera

FORMAT = 1
_QUARTER_TURN = np.array([[0, 1, 0], [-1, 0, SIZE], [0, 0, 1]], float)
_SWAP_AXES = np.eye(3)[[1, 0, 2]]
_KEPT_MAPS = 4


def _flush_sections() -> Array:
    return np.tile(np.eye(3), (4, 1, 1))


@dataclass(frozen=True, eq=False)
class BoardView:
    """Immutable. Board coordinates are in cells, from (0, 0) in the north-west to (16, 16).

    `size` is the picture's width and height, and whole pixel coordinates are the middles of pixels.
    `sections` holds an affine map for each of NW, NE, SE and SW, from its ideal place to where it lies.
    `confidence` is from 0 to 1: under 0.5 the grid may be a row or a column off.
    """

    homography: Array
    size: tuple[int, int]
    lens: Lens
    camera: CameraPose
    sections: Array = field(default_factory=_flush_sections)
    confidence: float = 1.0

    @classmethod
    def from_corners(cls, corners: ArrayLike, size: Sequence[int]) -> BoardView:
        """From the pixels of the NW, NE, SE and SW corners. Raises `CalibrationError` (bad_corners)."""
        size = (int(size[0]), int(size[1]))
        homography = cv2.getPerspectiveTransform(BOARD_CORNERS.astype(np.float32), _checked_corners(corners))
        lens = Lens.of_picture(size)
        return cls(homography, size, lens, recover_camera(homography, lens))

    @cached_property
    def corners(self) -> Array:
        """The pixels of the grid's NW, NE, SE and SW corners."""
        return self.to_image(BOARD_CORNERS)

    @cached_property
    def cell_pixels(self) -> float:
        """The side of an average cell in the picture."""
        return float(np.sqrt(cv2.contourArea(self.corners.astype(np.float32)))) / SIZE

    @property
    def is_mirrored(self) -> bool:
        """Whether the corners run anticlockwise in the picture."""
        return bool(cv2.contourArea(self.corners.astype(np.float32), oriented=True) < 0)

    @property
    def tilt(self) -> float:
        """Degrees between the vertical and the line from the board's middle to the camera."""
        x, y, height = self.camera
        return float(np.degrees(np.arctan2(np.hypot(x - HALF, y - HALF), height)))

    @property
    def widest_gap(self) -> float:
        """Cells between the middles of the edges at which two sections meet."""
        seams = np.array([[HALF, HALF / 2], [1.5 * HALF, HALF], [HALF, 1.5 * HALF], [HALF / 2, HALF]])
        pairs = zip(seams[:, None], self.sections, np.roll(self.sections, -1, axis=0), strict=True)
        return max(float(np.linalg.norm(transform(a, at) - transform(b, at))) for at, a, b in pairs)

    def to_table(self, points: Array) -> Array:
        """Where board points truly lie, given the gaps between the sections."""
        return _each_affine(self.sections[section_of(points)], points)

    def to_image(self, points: ArrayLike, height: ArrayLike = 0.0) -> Array:
        """The pixels, N by 2, of board points at `height` cells above the board (one height, or N)."""
        below = np.array(self.camera[:2])
        behind = below + (self.to_table(as_points(points)) - below) / self._nearness(height)
        return self.lens.distort(transform(self.homography, behind))

    def to_board(self, pixels: ArrayLike, height: ArrayLike = 0.0) -> Array:
        """The board points, N by 2, above which something `height` cells high shows at these pixels."""
        behind = transform(self._inverse, self.lens.straighten(as_points(pixels)))
        below = np.array(self.camera[:2])
        on_table = below + (behind - below) * self._nearness(height)
        rough = _each_affine(self._section_inverses[section_of(on_table)], on_table)
        return _each_affine(self._section_inverses[section_of(rough)], on_table)

    def rectify(self, image: Image, pixels_per_cell: int, margin_cells: float = 0) -> Image:
        """The board from straight above, with gaps closed; what lies outside the picture is black.

        The middle of pixel (i, j) shows the board point ((i, j) + 0.5) / pixels_per_cell - margin_cells.
        A picture with over twice the detail that is asked for is averaged down first.
        """
        halvings = max(0, int(np.log2(self.cell_pixels / pixels_per_cell)))
        for _ in range(halvings):
            image = halved(image)
        key = (pixels_per_cell, margin_cells)
        pixels = self._maps.get(key)
        if pixels is None:
            if len(self._maps) >= _KEPT_MAPS:
                self._maps.clear()
            pixels = self.scaled(0.5**halvings).pixel_map(pixels_per_cell, margin_cells)
            self._maps[key] = pixels
        return cv2.remap(image, pixels, None, cv2.INTER_LINEAR)

    def pixel_map(self, pixels_per_cell: int, margin_cells: float = 0) -> Array:
        """For each pixel of `rectify`'s result, the (x, y) that it shows: a float32 map for `cv2.remap`."""
        half = round((HALF + margin_cells) * pixels_per_cell)
        near = HALF - half / pixels_per_cell
        pixels = np.empty((2, half, 2, half, 2), np.float32)
        for section, (x, y) in zip(self.sections, ((0, 0), (1, 0), (1, 1), (0, 1)), strict=True):
            to_pixels, start = partial(self._section_to_image, section), ((near, HALF)[x], (near, HALF)[y])
            pixels[y, :, x] = dense_map(to_pixels, start, (half, half), pixels_per_cell)
        return pixels.reshape(2 * half, 2 * half, 2)

    def turned(self, quarters: int) -> BoardView:
        """The same view, with board coordinates turned clockwise: after one quarter, the old NW is NE."""
        to_old = np.linalg.matrix_power(_QUARTER_TURN, quarters % 4)
        to_new = np.linalg.inv(to_old)
        x, y = transform(to_new, as_points(self.camera[:2]))[0]
        return replace(
            self,
            homography=self.homography @ to_old,
            sections=to_new @ np.roll(self.sections, quarters, axis=0) @ to_old,
            camera=CameraPose(float(x), float(y), self.camera.height),
        )

    def mirrored(self) -> BoardView:
        """The same view with the board's x and y swapped, which undoes a mirror. North-west stays put."""
        x, y, height = self.camera
        return replace(
            self,
            homography=self.homography @ _SWAP_AXES,
            sections=_SWAP_AXES @ self.sections[[0, 3, 2, 1]] @ _SWAP_AXES,
            camera=CameraPose(y, x, height),
        )

    def unmirrored(self) -> BoardView:
        """With the corners running clockwise in the picture."""
        return self.mirrored() if self.is_mirrored else self

    def with_sections_moved(self, steps: Iterable[tuple[int, ArrayLike]]) -> BoardView:
        """Each pair is a section's number, and the cells along x and y by which it is moved."""
        sections = self.sections.copy()
        for section, step in steps:
            sections[section, :2, 2] += sections[section, :2, :2] @ step
        return replace(self, sections=sections)

    def upright(self) -> BoardView:
        """Turned so that north-west is the corner nearest the picture's top left."""
        return self.turned(-int(np.argmin(np.linalg.norm(self.corners, axis=1))))

    def scaled(self, factor: float) -> BoardView:
        """The view of the same picture resized by `factor`."""
        size = (round(self.size[0] * factor), round(self.size[1] * factor))
        homography = resizing(factor) @ self.homography
        return replace(self, homography=homography, size=size, lens=self.lens.scaled(factor))

    def with_camera(self, camera: Sequence[float]) -> BoardView:
        """With a better (x, y, height), say from how the robots lean. The board's plane maps as before."""
        return replace(self, camera=CameraPose(*map(float, camera)))

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "size": list(self.size),
            "homography": self.homography.tolist(),
            "lens": {"centre": list(self.lens.centre), "radius": self.lens.radius, "bend": self.lens.bend},
            "camera": list(self.camera),
            "sections": self.sections[:, :2].tolist(),
            "confidence": self.confidence,
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> BoardView:
        """Raises `CalibrationError` (bad_view) for anything that `to_json` did not write."""
        try:
            if data["format"] != FORMAT:
                raise ValueError(f"format {data['format']!r}")
            sections = _flush_sections()
            sections[:, :2] = np.array(data["sections"], float).reshape(4, 2, 3)
            (width, height), (x, y) = data["size"], data["lens"]["centre"]
            view = cls(
                np.array(data["homography"], float).reshape(3, 3),
                (int(width), int(height)),
                Lens((float(x), float(y)), float(data["lens"]["radius"]), float(data["lens"]["bend"])),
                CameraPose(*map(float, data["camera"])),
                sections,
                float(data["confidence"]),
            )
            with np.errstate(all="raise"):
                _checked_corners(view.to_image(view.to_board(view.unmirrored().corners)))
        except (KeyError, TypeError, ValueError, ArithmeticError) as error:
            message = "The saved position of the board is damaged or from a newer release. Set it again."
            raise CalibrationError("bad_view", message) from error
        return view

    def _section_to_image(self, section: Array, points: Array) -> Array:
        return self.lens.distort(transform(self.homography @ section, points))

    def _nearness(self, height: ArrayLike) -> Array:
        return 1 - np.asarray(height, dtype=np.float64).reshape(-1, 1) / self.camera.height

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.inv(self.homography)

    @cached_property
    def _section_inverses(self) -> Array:
        return np.linalg.inv(self.sections)

    @cached_property
    def _maps(self) -> dict[tuple[int, float], Array]:
        return {}


def _each_affine(matrices: Array, points: Array) -> Array:
    return matrices[:, :2, 0] * points[:, :1] + matrices[:, :2, 1] * points[:, 1:] + matrices[:, :2, 2]


def _checked_corners(corners: ArrayLike) -> Array:
    message = "Give the four corners of the grid clockwise, as points in the picture that do not cross."
    try:
        points = np.array(corners, dtype=np.float64).reshape(4, 2)
    except (TypeError, ValueError, OverflowError) as error:
        raise CalibrationError("bad_corners", message) from error
    if not (np.abs(points) < 1e6).all():
        raise CalibrationError("bad_corners", message)
    sides = np.roll(points, -1, axis=0) - points
    following = np.roll(sides, -1, axis=0)
    if (sides[:, 0] * following[:, 1] - sides[:, 1] * following[:, 0]).min() < SIZE**2:
        raise CalibrationError("bad_corners", message)
    return points.astype(np.float32)
