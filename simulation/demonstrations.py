"""Seeded demonstrations, as a camera over the table films them, with the truth about each."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np

from engine.board import Goal, Puzzle
from engine.deal import random_robots
from engine.moves import Reason
from engine.notation import chip_json, robots_json
from engine.pieces import Chip
from engine.rules import CLASSIC, Arrival, Rules
from engine.verdict import Outcome
from simulation.camera_faults import CAMERA_FAULTS, CameraFaults
from simulation.look import dimmed
from simulation.placing import all_in_sight, chip_in_centre, marker_on, random_clutter, random_plate, spot_on
from simulation.plans import FAULTS, Plan, position_after, try_to_plan
from simulation.players import FUMBLES, HABITS, STYLES, Player
from simulation.renderer import Setting, random_setting
from simulation.things import CARD, Robot
from simulation.timeline import Flicker, Timeline, Track
from simulation.video import VideoRenderer, view_at

DISTURBANCES = {
    **dict.fromkeys(FUMBLES, 0.12),
    "other-hand": 0.18,
    "robot-sleeve": 0.25,
    "fifth-robot": 0.25,
    "bump": 0.12,
    "dimming": 0.12,
    "flicker": 0.08,
    "shake": 0.06,
}
"""With the chance of each."""
HARDSHIPS = {**CAMERA_FAULTS, **HABITS, "head": 0.15}
"""Further disturbances, which are drawn only on request."""

_LOWEST_CAMERA = 15
"""Cells: a camera that hangs lower is in the way of arms."""
_LEAD_IN, _LEAD_OUT = 0.9, 2.3


@dataclass(frozen=True)
class Demonstration:
    setting: Setting
    timeline: Timeline
    puzzle: Puzzle
    rules: Rules
    chip: Chip
    plan: Plan
    times: list[tuple[float, float]]
    """When each step of the plan begins and ends."""
    style: str
    disturbances: tuple[str, ...]
    fps: float

    @property
    def bid(self) -> int:
        return self.plan.bid

    @property
    def outcome(self) -> Outcome:
        return Outcome.SUCCESS if self.plan.reason is Reason.REACHED else Outcome.FAILURE

    @property
    def seconds(self) -> float:
        return self.timeline.end + _LEAD_OUT

    def frames(self) -> Iterator[tuple[float, np.ndarray]]:
        """Each frame's time and picture, drawn as they are asked for. No hand is over the first or last."""
        film = VideoRenderer(self.setting, self.timeline)
        for index in range(math.ceil(self.seconds * self.fps)):
            yield index / self.fps, film.frame(index / self.fps)

    def corners(self, time: float = 0) -> np.ndarray:
        corners = replace(self.setting, view=view_at(self.setting, self.timeline, time)).corners
        matrix = self.timeline.camera.shaking(self.setting.view.size, time)
        return corners @ matrix[:, :2].T + matrix[:, 2]

    @property
    def truth(self) -> dict[str, Any]:
        return {
            "sections": list(self.puzzle.board.sections),
            "corners": self.corners().round(2).tolist(),
            "end_corners": self.corners(self.seconds).round(2).tolist(),
            "robots": robots_json(self.puzzle.robots),
            "end": robots_json(position_after(self.puzzle.robots, self.plan.steps)),
            "chip": chip_json(self.chip),
            "target": list(self.puzzle.goal.cell),
            "bid": self.bid,
            "verdict": str(self.outcome),
            "reason": str(self.plan.reason),
            "fault": self.plan.fault,
            "fault_move": self.plan.fault_move,
            "style": self.style,
            "disturbances": list(self.disturbances),
            "moves": [
                {"robot": str(robot), "from": list(path[0]), "to": list(path[-1]), "kind": kind}
                | {"start": round(start, 3), "end": round(end, 3)}
                for (robot, path, kind), (start, end) in zip(self.plan.steps, self.times, strict=True)
            ],
        }


def by_chance(chances: Mapping[str, float], random: Random) -> list[str]:
    return [name for name, chance in chances.items() if random.random() < chance]


def mounted_setting(random: Random, size: tuple[int, int] = (1280, 960)) -> Setting:
    """A camera on a stand: tilted by 35 degrees at most, and clear of arms."""
    while True:
        setting = random_setting(random, size=size, max_tilt=35, overhang=1.0)
        if setting.view.position[2] >= _LOWEST_CAMERA:
            return setting


def _lay_out(setting: Setting, puzzle: Puzzle, chip: Chip, random: Random) -> Timeline:
    tracks: dict[Any, Track] = {
        "plate": Track(random_plate(random)),
        "chip": Track(chip_in_centre(chip, random)),
    }
    for color, cell in puzzle.robots.items():
        tracks["marker", color] = Track(marker_on(color, cell, setting, random))
        tracks[color] = Track(Robot(color, *spot_on(cell, setting, random, 0.1), CARD))
    return Timeline(tracks)


def _is_fair(setting: Setting, timeline: Timeline, puzzle: Puzzle, plan: Plan) -> bool:
    """Whether the chip and all robots can be seen at the start, and all robots at the end."""
    first = [timeline.tracks[key].last for key in ("chip", *puzzle.robots)]
    last = [
        Robot(color, x + 0.5, y + 0.5) for color, (x, y) in position_after(puzzle.robots, plan.steps).items()
    ]
    return all_in_sight(first, first, setting) and all_in_sight(last, last, setting)


def _disturb(timeline: Timeline, disturbances: Collection[str], random: Random) -> None:
    def moment() -> float:
        return random.uniform(_LEAD_IN, timeline.end - 0.3)

    if "bump" in disturbances:
        start, timeline.camera_bumped = moment(), random.random() < 0.4
        push = (random.uniform(-0.6, 0.6), random.uniform(-0.6, 0.6), random.uniform(-0.04, 0.04))
        timeline.bump.glide(start, start + random.uniform(0.1, 0.25), push)
    if "dimming" in disturbances:
        start, warmth = moment(), random.uniform(-0.12, 0.12)
        light = dimmed((1 - warmth, 1, 1 + warmth), random.choice((0.6, 0.7, 0.8, 1.15)))
        timeline.light.glide(start, start + random.choice((0.01, 0.3, 0.8)), light)
    if "flicker" in disturbances:
        along = random.uniform(2, 14)
        place = random.choice(((along, -1.0), (along, 17.0), (-1.0, along), (17.0, along)))
        glow = random.choice(((0, 5, 55), (5, 50, 5), (55, 15, 0), (5, 35, 50)))
        timeline.flicker = Flicker(place, glow, random.uniform(0.5, 4))
    if "shake" in disturbances:
        timeline.camera = replace(timeline.camera, shake=random.uniform(2, 6))


def random_demonstration(
    seed: int,
    *,
    fps: float = 15,
    rules: Rules = CLASSIC,
    style: str | None = None,
    fault: str | None = "by seed",
    disturbances: Collection[str] | None = None,
    hardships: bool = False,
    size: tuple[int, int] = (1280, 960),
) -> Demonstration:
    """Unless they are given, styles and faults take turns from seed to seed, and odd seeds are faulty.

    The same seed is the same demonstration at any frame rate.
    """
    random = Random(f"demonstration {seed}")
    style = style or STYLES[seed // 2 % len(STYLES)]
    if fault == "by seed":
        faults = [name for name in FAULTS if _can_happen(name, rules)]
        fault = faults[seed // 2 % len(faults)] if seed % 2 else None
    if disturbances is None:
        disturbances = by_chance(DISTURBANCES, random)
    # Hardships have their own generator, so that a seed has the same board and plan with and without them.
    hard = Random(f"hardships {seed}")
    if hardships:
        disturbances = [*disturbances, *by_chance(HARDSHIPS, hard)]
    if unknown := {style, *disturbances} - {*STYLES, *DISTURBANCES, *HARDSHIPS}:
        raise ValueError(f"There is no style or disturbance called {', '.join(sorted(unknown))}.")
    if not _can_happen(fault, rules):
        raise ValueError(f"{fault} is no fault under these rules.")

    setting = mounted_setting(random, size)
    board = setting.board
    while True:
        cell, chip = random.choice(sorted(board.targets))
        robots = random_robots(random, board, 5 if "fifth-robot" in disturbances else 4)
        puzzle = Puzzle(board, robots, Goal(cell, chip.color))
        if plan := try_to_plan(puzzle, rules, fault, random):
            timeline = _lay_out(setting, puzzle, chip, random)
            if _is_fair(setting, timeline, puzzle, plan):
                break
    timeline.tracks |= {number: Track(thing) for number, thing in enumerate(random_clutter(random, setting))}

    place = (180 + 90 * random.randrange(4)) % 360
    player = Player(timeline, setting, place, random, "robot-sleeve" in disturbances)
    player.now = _LEAD_IN
    times = player.demonstrate(board, robots, plan.steps, style, {*FUMBLES, *HABITS} & {*disturbances})
    if "other-hand" in disturbances:
        other = Player(timeline, setting, place + 90 * random.randint(1, 3), random, random.random() < 0.3)
        other.now = random.uniform(_LEAD_IN, max(_LEAD_IN, player.now - 2.5))
        other.point_at([(random.uniform(1, 15), random.uniform(1, 15)) for _ in range(random.randint(1, 3))])
    if "head" in disturbances:
        player.lean_in(_LEAD_IN, player.now - 1)
    timeline.camera = CameraFaults.named(set(disturbances), hard)
    _disturb(timeline, disturbances, random)
    return Demonstration(setting, timeline, puzzle, rules, chip, plan, times, style, tuple(disturbances), fps)


def _can_happen(fault: str | None, rules: Rules) -> bool:
    allowed = {
        "straight-back": rules.straight_back,
        "direct": rules.arrival is Arrival.ALWAYS,
        "gave-up": rules.restart_allowed,
    }
    return not allowed.get(fault or "")
