"""Draws a reading over its picture, so that a person can check it at a glance."""

import unicodedata
from gettext import NullTranslations

import cv2
import numpy as np
from numpy.typing import ArrayLike

from engine.names import chip_name, robot_name
from engine.phrases import ENGLISH, Phrase, say
from engine.pieces import SIZE, Color, Shape
from vision.reading.table import Reading

_PAINTS = {
    Color.RED: (40, 40, 255),
    Color.GREEN: (60, 220, 40),
    Color.BLUE: (255, 130, 30),
    Color.YELLOW: (0, 225, 255),
    Color.BLACK: (170, 170, 170),
    Color.ANY: (255, 255, 255),
}
_GRID, _WALL, _DOUBT, _INK = (255, 255, 0), (255, 0, 255), (0, 140, 255), (0, 0, 0)
_SIDES = {Shape.TRIANGLE: 3, Shape.SQUARE: 4, Shape.HEXAGON: 6}
_SECTION_LABELS = ((4, 0.5), (12, 0.5), (12, 15.5), (4, 15.5))
_ROBOT_HEIGHT = 1.4
_SMALLEST_CELL = 36
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "’": "'"})

Paint = tuple[int, int, int]


def draw_reading(image: np.ndarray, reading: Reading, translations: NullTranslations = ENGLISH) -> np.ndarray:
    """A copy of the picture, enlarged if it is small. What is unsure has a question mark."""
    pen = _Pen(image, reading, translations)
    for n in range(SIZE + 1):
        across = np.array([(x, n) for x in range(SIZE + 1)])
        for line in (across, across[:, ::-1]):
            pen.line(line, _GRID, 0.015, edged=False)
    for wall in reading.board.walls:
        pen.line([wall.cells[1], (wall.x + 1, wall.y + 1)], _WALL, 0.09)
    for (x, y), color, slope in reading.board.diagonals:
        rise = 0.4 if slope == "/" else -0.4
        pen.line([(x + 0.1, y + 0.5 + rise), (x + 0.9, y + 0.5 - rise)], _PAINTS[color], 0.07)
    for (x, y), chip in reading.board.targets:
        pen.line(_ring((x + 0.5, y + 0.5), 0.4, _SIDES.get(chip.shape, 24)), _PAINTS[chip.color], 0.03)
    for face, place in zip(reading.faces, _SECTION_LABELS, strict=True):
        pen.label(face.id or say("unknown face"), place, "board")
    for color, (x, y) in reading.robots.items():
        foot = reading.feet[color]
        pen.line(_ring((x + 0.5, y + 0.5), 0.5**0.5, 4), _PAINTS[color], 0.07)
        pen.line([foot, foot], _PAINTS[color], 0.04, heights=(0, _ROBOT_HEIGHT))
        pen.label(robot_name(color), (x + 0.5, y + 1.4), color)
    if reading.chip and reading.chip_place:
        pen.line(_ring(reading.chip_place, 0.55, 24), _PAINTS[reading.chip.color], 0.05)
    pen.label(chip_name(reading.chip) if reading.chip else say("no chip"), (SIZE / 2, SIZE / 2 + 1.4), "chip")
    for row, color in enumerate(c for c in Color if c in reading.unsure and c not in reading.robots):
        pen.label(say("not seen: {robot}", robot=robot_name(color)), (SIZE / 2, 1.5 + row), color)
    return pen.canvas


def plain_letters(text: str) -> str:
    """OpenCV 4 draws a question mark, which here means doubt, for anything but ASCII."""
    return unicodedata.normalize("NFKD", text.translate(_SPELT_OUT)).encode("ascii", "ignore").decode()


def _ring(middle: tuple[float, float], radius: float, sides: int) -> np.ndarray:
    angles = (np.arange(sides + 1) + 0.5) * 2 * np.pi / sides
    return np.array(middle) + radius * np.column_stack([np.sin(angles), np.cos(angles)])


class _Pen:
    """Draws in board coordinates, with widths in cells."""

    def __init__(self, image: np.ndarray, reading: Reading, translations: NullTranslations) -> None:
        factor = max(1.0, _SMALLEST_CELL / reading.view.cell_pixels)
        self.canvas = cv2.resize(image, None, fx=factor, fy=factor)
        self._view = reading.view.scaled(factor)
        self._unsure, self._translations = reading.unsure, translations

    def line(
        self, points: ArrayLike, paint: Paint, width: float, heights: ArrayLike = 0.0, edged: bool = True
    ) -> None:
        pixels = [np.round(self._view.to_image(points, heights)).astype(np.int32)]
        thickness = max(1, round(width * self._view.cell_pixels))
        if edged:
            cv2.polylines(self.canvas, pixels, False, _INK, thickness + 2, cv2.LINE_AA)
        cv2.polylines(self.canvas, pixels, False, paint, thickness, cv2.LINE_AA)

    def label(self, words: Phrase | str, place: tuple[float, float], part: str) -> None:
        text = plain_letters(words if isinstance(words, str) else words.render(self._translations))
        text, paint = (f"{text}?", _DOUBT) if part in self._unsure else (text, _PAINTS[Color.ANY])
        scale = self._view.cell_pixels / 70
        thickness = max(1, round(scale * 1.6))
        (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, thickness)
        x, y = (round(n) for n in self._view.to_image([place])[0] + (-width / 2, height / 2))
        cv2.rectangle(self.canvas, (x - 2, y - height - 3), (x + width + 2, y + below), _INK, -1)
        cv2.putText(self.canvas, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, paint, thickness, cv2.LINE_AA)
