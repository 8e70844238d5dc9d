"""Reads seeded simulated boards, with no help. Half have robots away from their markers.

python -m benchmarks.reading_sweep [--count 1000] [--first-seed 0]
"""

import argparse
import sys

from benchmarks.reading_scores import Tally
from simulation.stills import random_still


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    tally, faces = Tally(), set()
    for seed in range(options.first_seed, options.first_seed + options.count):
        image, truth = random_still(seed)
        faces |= set(truth["sections"])
        tally.read(
            f"seed {seed}, tilt {truth['tilt']:.0f} ({', '.join(truth['disturbances'])})", image, truth
        )
    print(f"{len(faces)} faces were used")
    return tally.report()


if __name__ == "__main__":
    sys.exit(main())
