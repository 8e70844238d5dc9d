"""Measure how far one search raises the process's peak resident memory (Linux).

python -m benchmarks.solver_memory FILE ID [--rules classic] [--megabytes 128]
"""

import argparse
import re
from pathlib import Path

from benchmarks.solver import load, timed
from engine.rules import PRESETS
from engine.solver import DEFAULT_MEGABYTES
from referee.solving.compiling import compile_solver


def megabytes(field: str) -> float:
    (kibibytes,) = re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kibibytes) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file")
    parser.add_argument("id")
    parser.add_argument("--rules", choices=PRESETS, default="classic")
    parser.add_argument("--megabytes", type=int, default=DEFAULT_MEGABYTES)
    options = parser.parse_args()
    puzzle = load(options.file)[options.id]
    compile_solver()
    before = megabytes("VmRSS")
    solution, ms = timed(puzzle, PRESETS[options.rules], options.megabytes)
    outcome = f"{solution.limit} limit at {solution.at_least}" if solution.limit else solution.count
    print(f"{options.id}: {outcome} moves in {ms:.0f} ms")
    print(f"search {megabytes('VmHWM') - before:.0f} MB, above {before:.0f} MB for Python and numba")


if __name__ == "__main__":
    main()
