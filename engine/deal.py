"""Random set-ups, for the simulated table, tests and benchmarks."""

from random import Random

from engine.board import Board, Goal, Puzzle
from engine.faces import FACES
from engine.pieces import CHIP_COLORS, FLOOR, ROBOT_COLORS, Cell, Color


def random_board(random: Random, *, diagonals: bool | None = None) -> Board:
    """One face of each group. `diagonals` demands or forbids barriers; None leaves it to chance."""
    while True:
        groups = [[face for face in FACES.values() if face.group == group] for group in CHIP_COLORS]
        board = Board.from_faces([random.choice(faces) for faces in random.sample(groups, 4)])
        if diagonals in (None, bool(board.diagonals)):
            return board


def random_robots(random: Random, board: Board, count: int = 4) -> dict[Color, Cell]:
    free = [cell for cell in FLOOR if cell not in board.barriers]
    return dict(zip(ROBOT_COLORS, random.sample(free, count), strict=False))


def random_puzzle(random: Random, *, robots: int = 4, diagonals: bool | None = None) -> Puzzle:
    board = random_board(random, diagonals=diagonals)
    target = random.choice(sorted(board.targets))
    return Puzzle(board, random_robots(random, board, robots), Goal(target.cell, target.chip.color))
