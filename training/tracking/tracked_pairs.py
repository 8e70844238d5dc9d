"""Hand pairs from where the tracker errs in simulated demonstrations, mostly under heads and other arms."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from engine.pieces import SIZE
from simulation.demonstrations import Demonstration
from training.tracking.filmed import Film, demonstrations
from training.tracking.hand_pairs import (
    Frame,
    HandPair,
    decoy_pair,
    decoy_pairs,
    hand_pair,
    is_far_from_hands,
)
from vision.tracking.detections import arms_in, grips_in
from vision.tracking.hand_patches import TopViews
from vision.tracking.hands import HandFollower
from vision.tracking.top_view import MARGIN, beyond_board, to_pixel
from vision.tracking.voting import Voting

_CHANCES = {"other-hand": 0.6, "head": 0.55, "finger-push": 0.2, "wrist": 0.3, "knocked-over": 0.15}
_RUNS, _FRAMES, _SECONDS = 2, 14, 1 / 15  # Of each demonstration, of each run, and between two frames.
_ERRS = 0.35  # Cells from which a tracked hand is off.
_LOST = 2.8  # Cells from which it is another.
_EASY_SHARE = 0.4  # Of the hands that were tracked well, which are kept too.
_REPEATS = 2  # Of each mistake.
_CORNER = complex(MARGIN, MARGIN)  # Of the board, in the top view.
_MIDDLE = _CORNER + complex(SIZE, SIZE) / 2


def tracked_pairs(first_seed: int) -> Iterator[HandPair]:
    random = np.random.default_rng(first_seed)
    for shown, chooser in demonstrations(first_seed, _CHANCES):
        film = Film(shown)
        for _ in range(_RUNS):
            start = chooser.choice(chooser.choice(shown.times)) - chooser.uniform(0.2, 0.8)
            for (first, *_), (second, arms, hands) in pairwise(_tracked(film, shown, start)):
                yield from _pairs(random, film, [first, second], arms, hands)


def _tracked(
    film: Film, shown: Demonstration, start: float
) -> Iterator[tuple[Frame, np.ndarray, list[complex]]]:
    """Each frame, the mask of its arms, and where the tracker has hands."""
    projection, background = film.projection(), film.background.picture
    voting, follower = Voting(), HandFollower()
    voting.set_surroundings(projection.leans(), to_pixel(np.array(list(shown.puzzle.robots.values())) + 0.5))
    for time in (start + _SECONDS * n for n in range(_FRAMES)):
        frame, arms = film.frame(time)
        votes = voting.cast(frame.picture, background, follower.expected_grip(time))
        top_views = TopViews(frame.picture, background)
        hands = follower.follow(top_views, arms_in(votes), grips_in(votes), time, projection)
        yield frame, arms, [complex(hand.x, hand.y) + _CORNER for hand in hands]


def _pairs(
    random: Generator, film: Film, frames: list[Frame], arms: np.ndarray, hands: list[complex]
) -> Iterator[HandPair]:
    background = film.background.picture

    def lean(place: complex) -> complex:
        return complex(*film.lean(np.array((place.real, place.imag))))

    for place in hands:
        if is_far_from_hands(frames, place):
            yield from [decoy_pair(frames, background, [place, place], lean(place))] * _REPEATS
    for number, grip in enumerate(complex(*grip[:2]) for grip in frames[1].grips):
        if beyond_board(grip - _CORNER) < 2:
            miss = min((place - grip for place in hands), key=abs, default=complex(_LOST))
            pair = hand_pair(frames, background, number, lean(grip), miss * (abs(miss) < _LOST))
            is_mistake = abs(miss) > _ERRS and all(pair.shows)
            yield from [pair] * (_REPEATS if is_mistake else int(random.random() < _EASY_SHARE))
    yield from decoy_pairs(random, frames, background, arms, lean(_MIDDLE))
