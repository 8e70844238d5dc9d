"""Small puzzles, written out or drawn at random, and a check of a way against the engine's rules."""

from itertools import pairwise, product
from random import Random

from engine.board import Board, Diagonal, Goal, Puzzle, Wall
from engine.deal import random_puzzle
from engine.moves import Attempt
from engine.notation import read_cell
from engine.pieces import CHIP_COLORS, ROBOT_COLORS, Color
from engine.rules import Arrival, Rules

EVERY_SETTING = [Rules(straight_back=back, arrival=arrival) for back in (False, True) for arrival in Arrival]


def puzzle(robots, target, *, walls="", barriers=""):
    """Such as `puzzle("red:A1 blue:C1", "red:B1", walls="A1S", barriers="D1/green")`."""
    color, cell = target.split(":")
    board = Board(
        frozenset(Wall(*read_cell(word[:-1]), word[-1]) for word in walls.split()),
        frozenset(Diagonal(read_cell(word[:2]), Color(word[3:]), word[2]) for word in barriers.split()),
    )
    places = {Color(robot): read_cell(at) for robot, at in (word.split(":") for word in robots.split())}
    return Puzzle(board, places, Goal(read_cell(cell), Color(color)))


def random_arena(random):
    """A fenced yard that the plain solver can exhaust. Robots and the target may even be on barriers."""
    count = random.randint(1, 5)
    width, height = random.choice([(3, 3), (4, 2)] if count > 3 else [(3, 3), (4, 3), (4, 4), (5, 3)])
    left, top = random.choice([(0, 0), (16 - width, 16 - height), (6, 2)])
    cells = list(product(range(left, left + width), range(top, top + height)))
    fence = {Wall(x, y, "E") for x in (left - 1, left + width - 1) for _, y in cells if x >= 0}
    fence |= {Wall(x, y, "S") for y in (top - 1, top + height - 1) for x, _ in cells if y >= 0}
    walls = {Wall(*cell, side) for cell in cells for side in "ES" if random.random() < 0.12}
    barriers = [
        Diagonal(cell, random.choice(CHIP_COLORS), random.choice("/\\"))
        for cell in random.sample(cells, random.choice([0, 0, 1, 2, 4]))
    ]
    robots = dict(zip(random.sample(ROBOT_COLORS, count), random.sample(cells, count), strict=True))
    goal = Goal(random.choice(cells), random.choice([*robots, Color.ANY]))
    return Puzzle(Board(frozenset(fence | walls), frozenset(barriers)), robots, goal)


def staircase_maze():
    """One winding passage through the top and bottom of the board, with a turn on nearly every cell."""

    def band(top, columns):
        return [(x, top + (number + step) % 2) for number, x in enumerate(columns) for step in (0, 1)]

    east, west = range(15), range(14, -1, -1)
    path = [*band(0, east), *band(2, west), *band(4, east), *((14, y) for y in range(6, 10))]
    path += [*band(10, west), *band(12, east), *band(14, west)]
    every_wall = {Wall(x, y, side) for x in range(16) for y in range(16) for side in "ES"}
    walls = every_wall - {Wall.between(*step) for step in pairwise(path)}
    return Puzzle(Board(frozenset(walls)), {Color.RED: path[0]}, Goal(path[-1], Color.RED))


def long_puzzle():
    """Its shortest way has 14 moves under `classic`, and takes some megabytes to find."""
    return random_puzzle(Random(520), robots=5, diagonals=True)


def assert_wins(puzzle, rules, moves):
    attempt = Attempt.begin(puzzle, rules)
    for move in moves:
        assert not attempt.reached
        slide = attempt.push(move.robot, move.direction)
        assert (slide.fault, slide.move) == (None, move)
        attempt = attempt.after(slide)
    assert attempt.reached
