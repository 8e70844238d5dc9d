from dataclasses import replace
from random import Random

import pytest

from engine.deal import random_puzzle, random_robots
from engine.moves import Attempt
from engine.pieces import Color
from engine.rules import PLAIN
from engine.solver.bounds import make_bound
from engine.solver.encoding import encode
from engine.solver.kernels.sliding import PLACE_BITS, SLOTS
from tests.engine.solver.arenas import puzzle


def bound_of(bound, position):
    start = encode(position, PLAIN)["start"].item()
    cells = [start >> PLACE_BITS * slot & 255 for slot in range(SLOTS)]
    return int(bound.table[cells @ bound.weights].min())


@pytest.mark.parametrize("helpers", range(3))
@pytest.mark.parametrize("seed", range(4))
def test_no_move_lowers_a_bound_by_more_than_one(seed, helpers):
    random = Random(seed)
    deal = random_puzzle(random, robots=5, diagonals=seed > 0)
    if seed == 3:
        deal = replace(deal, goal=deal.goal._replace(color=Color.ANY))
    bound = make_bound(encode(deal, PLAIN), helpers)
    attempt = Attempt.begin(replace(deal, robots=random_robots(random, deal.board, 5)), PLAIN)
    for _ in range(100):
        before = bound_of(bound, replace(deal, robots=attempt.robots))
        children = [attempt.after(slide) for slide in attempt.legal_slides()]
        for child in children:
            assert (
                before - 1 <= bound_of(bound, replace(deal, robots=child.robots)) <= 99 * (not child.reached)
            )
        attempt = random.choice(children)


def test_each_bound_counts_the_moves_of_one_more_blocker():
    """To stop on C1 red needs a robot on D1, which in turn needs one on E1."""
    open_board = puzzle("red:A1 green:K5 blue:M12", "red:C1")
    games = encode(open_board, PLAIN)
    runner, pair, triple = (bound_of(make_bound(games, helpers), open_board) for helpers in range(3))
    assert (runner, pair) == (1, 3)
    assert triple > pair
