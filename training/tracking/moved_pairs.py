"""Hand pairs made by moving the arms of a moment, which are of every build."""

import cmath
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from training.tracking.arms import GRIP_HEIGHT, ArmPicture
from training.tracking.hand_pairs import Frame, HandPair, decoy_pairs, hand_pair
from training.tracking.moments import CELLS, Play, random_stages
from training.tracking.slanted import FINE
from vision.tracking.hand_patches import FINGERS_HEIGHT

_PLAYS = 6  # Of each stage.
_HAND_LENGTH = 5.0  # Cells from the fingertips to where the arm no longer follows them.
_SIZE = (CELLS * FINE,) * 2
_CELL_MIDDLES = np.arange(CELLS + 2) - 0.5 + 1j * (np.arange(CELLS + 2)[:, None] - 0.5)


def moved_pairs(first_seed: int) -> Iterator[HandPair]:
    random = np.random.default_rng([first_seed, 2])
    for stage in random_stages(first_seed):
        lean = complex(*stage.lean)
        for _ in range(_PLAYS):
            play = stage.random_play()
            fingers = (reach.place + stage.lean * FINGERS_HEIGHT for reach in play.reaches)
            hands = [n for n, place in enumerate(fingers) if np.abs(place - CELLS / 2).max() < CELLS / 2 - 2]
            if not hands:
                continue
            moments = [stage.picture(play), stage.picture(_a_frame_later(random, play, stage.lean))]
            frames = [Frame(moment["plan"], moment["grips"]) for moment in moments]
            yield from (hand_pair(frames, stage.before, hand, lean) for hand in hands)
            yield from decoy_pairs(random, frames, stage.before, moments[0]["arms"], lean)


def _a_frame_later(random: Generator, play: Play, lean: np.ndarray) -> Play:
    robots, reaches, arms = list(play.robots), [], []
    for reach, arm in zip(play.reaches, play.arms, strict=False):
        step = (random.normal(0, random.choice([0.02, 0.1, 0.4, 1.2]), 2) * FINE).round() / FINE
        for index, robot in enumerate(robots):
            if not reach.is_open and (robot.place == reach.place).all():
                robots[index] = robot._replace(place=robot.place + step)
        smear = 1 + 2 * (np.abs(step) * FINE * random.uniform(0, 0.25)).astype(int)
        reaches.append(reach._replace(place=reach.place + step, smear=tuple(smear.tolist())))
        tip = reach.place + lean * (reach.lift + GRIP_HEIGHT)
        arms.append(_moved(random, arm, complex(*tip), complex(*step)))
    for head in play.arms[len(reaches) :]:
        arms.append(_moved(random, head, complex(CELLS, CELLS) / 2, complex(*random.normal(0, 0.08, 2))))
    return play._replace(robots=robots, reaches=reaches, arms=arms)


def _moved(random: Generator, arm: ArmPicture, tip: complex, step: complex) -> ArmPicture:
    """The fingertips make this step. The arm also turns and rises a little, and may lag behind them."""
    lag = step / max(1.0, abs(step) / 0.7) * random.random() * (random.random() < 0.35)
    turn = cmath.exp(complex(*random.normal(0, 0.012, 2)) * (0.3 + abs(step)))
    ways = _CELL_MIDDLES - tip - step
    sources = tip + ways * turn + lag * np.minimum(np.abs(ways) / _HAND_LENGTH, 1)
    coarse = (np.dstack([sources.real, sources.imag]) * FINE - 0.5).astype(np.float32)
    pixels = cv2.resize(coarse, None, fx=FINE, fy=FINE)[FINE:-FINE, FINE:-FINE]
    maps = cv2.convertMaps(pixels, None, cv2.CV_16SC2)
    paint, cover, shadow, heights = (
        layer if layer is None else cv2.remap(layer, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        for layer in arm
    )
    return ArmPicture(paint, cover, shadow, heights)
