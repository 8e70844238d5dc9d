"""Hand pairs cut from simulated demonstrations."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from training.tracking.filmed import Film, demonstrations, some_time
from training.tracking.hand_pairs import HandPair, decoy_pairs, hand_pair
from vision.tracking.top_view import CELL, SIDE

_RUNS, _FRAMES = 5, 4  # Of each demonstration, and of each run.
_SECONDS = (1 / 15, 1 / 15, 1 / 10, 1 / 6)  # Between two frames.
_CHANCES = {"other-hand": 0.45, "head": 0.3, "finger-push": 0.08, "wrist": 0.15, "knocked-over": 0.25}


def filmed_pairs(first_seed: int) -> Iterator[HandPair]:
    random = np.random.default_rng(first_seed)
    for shown, chooser in demonstrations(first_seed, _CHANCES):
        film = Film(shown)
        background = film.background.picture
        for _ in range(_RUNS):
            start, seconds = some_time(shown, chooser) - 0.15, chooser.choice(_SECONDS)
            run = (film.frame(start + seconds * n) for n in range(_FRAMES))
            for (first, _), (second, arms) in pairwise(run):
                frames = [first, second]
                for hand, grip in enumerate(second.grips):
                    is_in_play = np.abs(grip[:2] - SIDE / CELL / 2).max() < SIDE / CELL / 2 - 1.5
                    if is_in_play:
                        yield hand_pair(frames, background, hand, complex(*film.lean(grip[:2])))
                lean = complex(*film.lean(random.uniform(0, SIDE / CELL, 2)))
                yield from decoy_pairs(random, frames, background, arms, lean)
