"""The child of `BackgroundSolver`: reads one puzzle from its parent, writes one solution."""

import os
import pickle
import sys
import threading

from referee.solving.children import give_way
from referee.solving.timed import solve_within


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main() -> None:
    give_way()
    try:
        puzzle, rules, seconds, megabytes = pickle.load(sys.stdin.buffer)
    except EOFError:
        return
    threading.Thread(target=_end_with_parent, daemon=True).start()
    solution, _ = solve_within(puzzle, rules, seconds=seconds, megabytes=megabytes)
    pickle.dump(solution, sys.stdout.buffer)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
