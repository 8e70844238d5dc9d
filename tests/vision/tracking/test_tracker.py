import math
from itertools import islice

import numpy as np
import pytest

from calibration import BoardView
from engine.judging import Sighting, TryJudge
from simulation.demonstrations import random_demonstration
from tests.support.grading import RIGHT, grade
from vision.tracking import Tracker


def tracker_for(shown, image):
    view = BoardView.from_corners(shown.corners(), image.shape[1::-1])
    return Tracker(image, view, shown.puzzle.robots, 0.0)


@pytest.fixture(scope="module")
def table():
    """A demonstration and its first picture, in which no hand is over the board."""
    shown = random_demonstration(3, disturbances=["fifth-robot"])
    return shown, next(shown.frames())[1]


def cells(sighting):
    return {seen_robot.robot: (int(seen_robot.x), int(seen_robot.y)) for seen_robot in sighting.robots}


@pytest.mark.parametrize(
    ("seed", "style", "fault", "disturbances"),
    [
        (2, "continuous", None, ["robot-sleeve", "bump"]),
        (4, "hop", None, ["dimming", "other-hand"]),
        (6, "two-hands", None, ["marker-dragged", "flicker"]),
        (1, "hover", "stopped-short", ["fifth-robot", "nudge"]),
        (3, "continuous", "carried", ["shake"]),
        (5, "continuous", "shortcut", ["off-centre"]),
    ],
)
def test_demonstrations_are_judged_rightly_at_eight_frames_a_second(seed, style, fault, disturbances):
    shown = random_demonstration(seed, fps=8, style=style, fault=fault, disturbances=disturbances)
    judge, tracker = TryJudge(shown.puzzle, shown.rules, shown.bid), None
    for time, image in shown.frames():
        tracker = tracker or tracker_for(shown, image)
        if judge.see(tracker.see(image, time)):
            break
    assert judge.is_decided, "the verdict must come before the recording ends"
    verdict = judge.verdict()
    assert (grade(verdict, shown), verdict.reason) == (RIGHT, shown.plan.reason)


@pytest.mark.parametrize(("seed", "habit"), [(8, "wrist"), (10, "long-exposure")])
def test_the_hand_is_reported_where_it_sets_each_robot_down(seed, habit):
    shown = random_demonstration(seed, fps=8, style="continuous", disturbances=[habit])
    stops = {
        math.ceil(end * 8): step.robot for step, (_, end) in zip(shown.plan.steps, shown.times, strict=True)
    }
    tracker, errors = None, []
    for number, (time, image) in enumerate(islice(shown.frames(), max(stops) + 1)):
        tracker = tracker or tracker_for(shown, image)
        hands = tracker.see(image, time).hands
        if number in stops:
            (hand,), robot = hands, shown.timeline.tracks[stops[number]].at(time)
            errors.append(math.dist(hand[:2], (robot.x, robot.y)))
    assert max(errors) < 0.5


@pytest.mark.parametrize("light", [(1, 1, 1), (0.5, 0.5, 0.5), (0.7, 0.9, 1.1)])
def test_a_change_of_light_is_neither_a_hand_nor_a_move(table, light):
    shown, image = table
    sighting = tracker_for(shown, image).see(np.clip(image * light, 0, 255).astype(np.uint8), 0.1)
    assert (cells(sighting), sighting.hands) == (shown.puzzle.robots, ())


def test_a_bumped_camera_is_followed_at_once(table):
    shown, image = table
    tracker = tracker_for(shown, image)
    sighting = tracker.see(np.roll(image, (9, -14), axis=(0, 1)), 0.1)
    assert cells(sighting) == shown.puzzle.robots
    assert math.dist(tracker.view.corners[0], shown.corners()[0] + (-14, 9)) < 2


@pytest.mark.parametrize("spoil", [np.zeros_like, lambda image: image[::2, ::2]], ids=["dark", "resized"])
def test_a_useless_frame_is_blind_and_the_next_is_not(table, spoil):
    shown, image = table
    tracker = tracker_for(shown, image)
    assert tracker.see(spoil(image), 0.1) == Sighting.blind(0.1)
    assert cells(tracker.see(image, 0.2)) == shown.puzzle.robots


def test_a_hand_in_the_first_picture_leaves_no_ghost(table):
    shown, image = table
    x, y = next(cell for cell in [(4, 4), (4, 11), (11, 4), (11, 11)] if _is_clear(shown, cell))
    view = BoardView.from_corners(shown.corners(), image.shape[1::-1])
    column, row = view.to_image([(x + 0.5, y + 0.5)])[0].astype(int)
    reach, with_hand = int(1.5 * view.cell_pixels), image.copy()
    with_hand[row - reach : row + reach, column - reach : column + reach] = (90, 120, 170)
    tracker = tracker_for(shown, with_hand)
    sighting = [tracker.see(image, frame / 8) for frame in range(1, 17)][-1]
    assert (sighting.hands, sighting.covers((x, y))) == ((), False)


def _is_clear(shown, cell):
    return all(math.dist(cell, robot) > 3 for robot in shown.puzzle.robots.values())
