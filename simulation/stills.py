"""Seeded photographs of a table at rest, with the truth about each."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from engine.board import Board, Face
from engine.notation import chip_json, robots_json
from engine.pieces import CHIP_COLORS, DIRECTIONS, FLOOR, ROBOT_COLORS, Cell, Chip, Color, Robots, neighbour
from simulation.drawing import through_jpeg
from simulation.placing import all_in_sight, chip_in_centre, marker_on, random_clutter, random_plate, spot_on
from simulation.renderer import Renderer, Setting, random_setting
from simulation.things import CARD, Disc, Robot, SandTimer, Thing

SIZES = ((1280, 960), (1280, 960), (1600, 1200), (1920, 1080), (960, 1280))


@dataclass(frozen=True)
class Scene:
    setting: Setting
    things: Sequence[Thing]
    robots: Robots
    markers: Robots
    chip: Chip | None
    """The one that lies face up on the board."""
    disturbances: Sequence[str]

    def truth(self) -> dict[str, Any]:
        board = self.setting.board
        goal = board.goal(self.chip) if self.chip else None
        return {
            "sections": list(board.sections),
            "corners": self.setting.corners.round(2).tolist(),
            "robots": robots_json(self.robots),
            "markers": robots_json(self.markers),
            "chip": chip_json(self.chip),
            "target": goal and list(goal.cell),
            "disturbances": list(self.disturbances),
            "tilt": round(math.degrees(self.setting.view.tilt), 1),
        }


def _scattered(random: Random, board: Board, colors: Sequence[Color]) -> dict[Color, Cell]:
    """Cells as play leaves them: often on targets, at the edge, or against another robot."""
    free = [cell for cell in FLOOR if cell not in board.barriers]
    cells: dict[Color, Cell] = {}
    for color in random.sample(colors, len(colors)):
        touching = [neighbour(cell, direction) for cell in cells.values() for direction in DIRECTIONS]
        edge = [cell for cell in free if {0, 15} & set(cell)]
        targets = [target.cell for target in sorted(board.targets)]
        wanted = random.choices((free, targets, touching, edge), (5, 2, 1.5, 1.5))[0]
        cells[color] = random.choice([cell for cell in wanted if cell in free] or free)
        free.remove(cells[color])
    return cells


def random_timer(random: Random, height: float) -> SandTimer:
    """In the centre."""
    caps = random.choice(((40, 36, 36), (220, 220, 220), (40, 40, 170), (150, 70, 30)))
    return SandTimer(random.uniform(7.7, 8.3), random.uniform(7.7, 8.3), height, caps)


def _centre(random: Random, setting: Setting, taken: set[Cell]) -> tuple[list[Thing], Disc | None, list[str]]:
    """The plate, chip and timer; the chip if it lies face up; and what is unusual about them."""
    has_plate = random.random() < 0.85
    things: list[Thing] = [random_plate(random)] if has_plate else []
    notes = [] if has_plate else ["no-plate"]
    kind = random.choices(("chip", "chip-on-target", "face-down", "timer", "no-chip"), (66, 12, 8, 6, 8))[0]
    targets = [target for target in sorted(setting.board.targets) if target.cell not in taken]
    disc = None
    if kind == "chip" and targets:
        disc = chip_in_centre(random.choice(sorted(setting.board.targets)).chip, random, has_plate)
    elif kind == "chip-on-target" and targets:
        cell, chip = random.choice(targets)
        disc = Disc(chip, *spot_on(cell, setting, random, 0.1), 0, random.uniform(0, math.tau))
    elif kind == "face-down":
        things.append(chip_in_centre(None, random, has_plate))
    if kind == "timer" or (kind == "chip-on-target" and random.random() < 0.3):
        things.append(random_timer(random, CARD * has_plate))
    return things + ([disc] if disc else []), disc, notes + ([] if kind == "chip" else [kind])


def random_scene(
    seed: int,
    *,
    faces: Sequence[Face] | None = None,
    size: tuple[int, int] | None = None,
    max_tilt: float = 50,
    away: bool | None = None,
) -> Scene:
    """A table with robots and chip in sight. `away` takes robots off their markers, as odd seeds do."""
    random = Random(f"still {seed}")
    cut = random.random() < 0.15
    size = size or random.choice(SIZES)
    setting = random_setting(random, faces=faces, size=size, max_tilt=max_tilt, overhang=0.05 if cut else 0.6)
    board, away = setting.board, bool(seed % 2) if away is None else away
    colors = ROBOT_COLORS if random.random() < 0.4 else CHIP_COLORS
    while True:
        robots = _scattered(random, board, colors)
        markers = dict(robots)
        if away:
            elsewhere = _scattered(random, board, colors)
            for color in random.sample(colors, random.randint(1, len(colors))):
                markers[color] = elsewhere[color]
        elif random.random() < 0.15:
            markers = {}
        centre, disc, notes = _centre(random, setting, {*robots.values(), *markers.values()})
        standing = []
        for color, cell in robots.items():
            spot = spot_on(cell, setting, random, random.choice((0.08, 0.2)))
            standing.append(Robot(color, *spot, CARD * (cell in markers.values())))
        flat = [marker_on(color, cell, setting, random) for color, cell in markers.items()]
        things = [*centre, *flat, *standing]
        distinct = len(set(markers.values())) == len(markers) and not (away and markers == robots)
        if distinct and all_in_sight([*standing, *([disc] if disc else [])], things, setting):
            break
    spare = [Color.BLACK] if Color.BLACK not in colors and random.random() < 0.3 else []
    features = {
        "away": away,
        "fifth-robot": Color.BLACK in colors,
        "silver": Color.BLACK in colors and setting.look.silver,
        "diagonals": board.diagonals,
        "glare": setting.room.glare,
        "shade": setting.room.shade,
        "wide-lens": setting.view.barrel > 0.03,
    }
    notes += [name for name, present in features.items() if present]
    things += random_clutter(random, setting, spare)
    return Scene(setting, things, robots, markers, disc.chip if disc else None, notes)


def random_still(seed: int, **choices: Any) -> tuple[np.ndarray, dict[str, Any]]:
    """A BGR picture, with noise and through JPEG, and its truth. The choices are those of `random_scene`."""
    scene = random_scene(seed, **choices)
    random = Random(scene.setting.room.seed)
    image = Renderer(scene.setting).photograph(scene.things, random)
    return through_jpeg(image, random.randint(60, 95)), scene.truth()
