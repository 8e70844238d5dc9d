"""Reads which faces lie where, and corrects a view that is mirrored or has a section a row off."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from calibration import BoardView
from engine.board import Face, Target
from vision.reading.flat import FlatBoard
from vision.reading.misfits import misfit_step
from vision.reading.prints import PrintEvidence, measure_print
from vision.reading.sections import faces_by_walls, mirrored_wall, read_sections

_WIDE_GAP = 0.5  # Cells between two sections, from which one of them may have been fitted a row off.


@dataclass(frozen=True)
class Layout:
    """The board as one view shows it."""

    view: BoardView
    flat: FlatBoard
    prints: PrintEvidence
    by_walls: Mapping[int, Face]
    """By quarter, the faces that their walls alone give away."""
    faces: tuple[Face, ...]
    confidence: float

    @classmethod
    def of(cls, flat: FlatBoard, view: BoardView, known: Mapping[str, Face]) -> Layout:
        prints = measure_print(flat)
        faces, confidences = zip(*read_sections(prints, known), strict=True)
        return cls(view, flat, prints, faces_by_walls(prints.walls, known), faces, math.prod(confidences))

    @property
    def known_targets(self) -> list[Target]:
        """Those whose colours are known without trusting the picture's."""
        return [target.turned(quarter) for quarter, face in self.by_walls.items() for target in face.targets]

    @property
    def may_be_a_row_off(self) -> bool:
        """On a board with a wide gap, a face that is not recognised is likelier misfitted than unknown."""
        is_recognised = len(self.by_walls) == len(self.faces) and all(face.id for face in self.faces)
        return self.view.widest_gap > _WIDE_GAP and not is_recognised


def read_layout(image: np.ndarray, flat: FlatBoard, view: BoardView, known: Mapping[str, Face]) -> Layout:
    """`flat` is the picture through this view."""

    def through(other: BoardView) -> Layout:
        return Layout.of(FlatBoard.of(image, other), other, known)

    layout = Layout.of(flat, view, known)
    in_a_mirror = {mirrored_wall(wall): odds for wall, odds in layout.prints.walls.items()}
    if len(layout.by_walls) < len(faces_by_walls(in_a_mirror, known)):
        layout = through(view.mirrored())
    unknown = (quarter for quarter in range(4) if quarter not in layout.by_walls)
    steps = [(q, step) for q in unknown if (step := misfit_step(layout.prints.walls, known, q))]
    # The symbols must agree too: a face of one's own may have some walls of a known one, a row off.
    if steps and (moved := through(layout.view.with_sections_moved(steps))).confidence > layout.confidence:
        return moved
    return layout
