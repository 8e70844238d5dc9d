"""Time the solver on seeded deals of five robots on boards with diagonals.

python -m benchmarks.solver_deals [--deals 1000] [--rules classic] [--straight-shots]
"""

import argparse
from collections.abc import Iterator
from itertools import count, islice
from random import Random

from benchmarks.solver import describe, timed
from engine.board import Puzzle
from engine.deal import random_puzzle
from engine.moves import Attempt
from engine.rules import PLAIN, PRESETS
from referee.solving.compiling import compile_solver

PROMPT_MS = 3000


def has_straight_shot(puzzle: Puzzle) -> bool:
    start = Attempt.begin(puzzle, PLAIN)
    return any(start.after(slide).reached for slide in start.legal_slides())


def deals(only_straight_shots: bool) -> Iterator[tuple[int, Puzzle]]:
    for seed in count():
        puzzle = random_puzzle(Random(seed), robots=5, diagonals=True)
        if not only_straight_shots or has_straight_shot(puzzle):
            yield seed, puzzle


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--rules", choices=PRESETS, default="classic")
    parser.add_argument(
        "--straight-shots", action="store_true", help="only deals that one move would win, if it were allowed"
    )
    options = parser.parse_args()
    compile_solver()
    chosen = islice(deals(options.straight_shots), options.deals)
    runs = {seed: timed(puzzle, PRESETS[options.rules]) for seed, puzzle in chosen}
    by_time = sorted(runs, key=lambda seed: runs[seed].ms)
    prompt = sum(run.ms < PROMPT_MS and not run.solution.limit for run in runs.values())
    print(describe(list(runs.values())))
    print(f"99th percentile {runs[by_time[len(runs) * 99 // 100]].ms:.1f} ms; {prompt} answered within 3 s")
    for seed in by_time[-5:]:
        solution, ms = runs[seed]
        moves = (
            f"at least {solution.at_least}" if solution.limit else solution.count or "no way in any number of"
        )
        print(f"  seed {seed}: {moves} moves, {ms:.0f} ms")


if __name__ == "__main__":
    main()
