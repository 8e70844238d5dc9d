"""`python -m referee.solving` compiles the solver ahead of its first use. The installer runs it."""

import sys

from referee.solving.compiling import cache_folder, compile_solver


def main() -> int:
    folder = cache_folder()
    if folder is None:
        print(
            "No folder can keep the compiled solver. Set NUMBA_CACHE_DIR to a writable one.", file=sys.stderr
        )
        return 1
    try:
        compile_solver()
    except KeyboardInterrupt:
        return 130
    print(f"The solver is compiled, in {folder}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
