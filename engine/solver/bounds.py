"""Lower bounds of three strengths, put together from the kernels in `kernels.tables`."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from engine.solver.kernels.sliding import CELLS, SLOTS, Array
from engine.solver.kernels.stops import STOP, list_stops, may_arrive
from engine.solver.kernels.tables import (
    FAR,
    cap_rows,
    seed_first_blocker,
    seed_second_blocker,
    spread,
    transpose,
)

_RUNNERS, _HELPERS = True, False
_USUAL_STOPS = 8192


class Bound(NamedTuple):
    table: Array
    weights: Array
    """By slot and by choice of a runner and helpers: what a cell is multiplied by to index `table`."""


def table_bytes(helpers: int) -> int:
    return int(CELLS ** (helpers + 1))


def make_bound(games: Array, helpers: int) -> Bound:
    """The bound that follows this many helpers: 0, 1 or 2. The game must have as many."""
    table = (_runner_table, _pair_table, _triple_table)[helpers](games)
    return Bound(table.ravel(), _weights(games["robots"].item(), games["runners"].item(), helpers))


def is_out_of_reach(games: Array) -> bool:
    """True proves that there is no way."""
    return not may_arrive(games, _stops(games, 0, games["robots"].item()))


@cache
def _weights(robots: int, runners: int, helpers: int) -> Array:
    patterns = [
        (runner, *others)
        for runner in range(runners)
        for others in combinations([slot for slot in range(robots) if slot != runner], helpers)
    ]
    weights = np.zeros((SLOTS, len(patterns)), np.int64)
    for column, slots in enumerate(patterns):
        weights[slots, column] = CELLS ** np.arange(helpers, -1, -1)
    return weights


def _stops(games: Array, first_slot: int, end_slot: int) -> Array:
    stops = np.empty(_USUAL_STOPS * (end_slot - first_slot), STOP)
    while (count := list_stops(games, first_slot, end_slot, stops)) > len(stops):
        stops = np.empty(count, STOP)
    return stops[:count]


def _far(axes: int) -> Array:
    return np.full((CELLS,) * axes, FAR, np.uint8)


def _runner_table(games: Array) -> Array:
    table = _far(1)
    table[games["goal"].item()] = 0
    spread(games, _RUNNERS, table.reshape(CELLS, 1))
    return table


def _pair_table(games: Array) -> Array:
    alone, table = _far(1), _far(2)
    seed_first_blocker(games, _stops(games, 0, games["runners"].item()), alone, table)
    spread(games, _HELPERS, table)
    transpose(table)
    spread(games, _RUNNERS, table)
    cap_rows(table, alone)
    return table


def _triple_table(games: Array) -> Array:
    robots, runners = games["robots"].item(), games["runners"].item()
    runner_stops = _stops(games, 0, runners)
    helper_stops = _stops(games, runners, robots) if runners < robots else runner_stops
    alone, pair, table = _far(1), _far(2), _far(3)
    seed_first_blocker(games, runner_stops, alone, pair)
    transpose(pair)
    seed_second_blocker(runner_stops, helper_stops, pair, table)
    for square in table:
        spread(games, _HELPERS, square)
        transpose(square)
        spread(games, _HELPERS, square)
    cap_rows(pair, alone)
    for cell in range(CELLS):
        square = table[:, cell].copy()
        spread(games, _RUNNERS, square)
        cap_rows(square, pair[:, cell].copy())
        np.minimum(square, pair, out=table[:, cell])
    return table
