"""Tables of lower bounds on the moves left, by the cells of a runner and of none, one or two helpers.

Each table solves an easier game. Read a way backwards from the target: at first the runner needs only walls;
then some helper must block it; then a second helper must block one of the two. A table with n helpers keeps
to the rules back to where the n-th is needed. Before that moment its robots may stop on any cell, and the
moves of all others cost nothing. Every real move is a move of the easier game, so no move lowers a bound by
more than one, which the search relies on.
"""

import numpy as np
from numba import boolean, uint8

from engine.solver.kernels.compiler import helper, kernel, widen
from engine.solver.kernels.sliding import CELLS, GAMES, NO_BARRIER, NOWHERE, Array, Record, along
from engine.solver.kernels.stops import STOPS

FAR = 120
"""Bounds go no higher. Tables are handed in filled with it."""


@helper
def _lower(row: Array, other: Array, extra: int) -> bool:
    """`row = min(row, other + extra)`, and whether that changed it. All in bytes, so that it vectorises."""
    change = np.uint8(0)
    for lane in range(len(row)):
        value = min(row[lane], np.uint8(other[lane] + extra))
        change = np.uint8(change | value ^ row[lane])
        row[lane] = value
    return bool(change)


@helper
def _fill(row: Array, value: int) -> None:
    for lane in range(len(row)):
        row[lane] = value


@helper
def _transpose(square: Array) -> None:
    for top in range(0, CELLS, 16):
        for column in range(top, CELLS):
            for row in range(top, min(top + 16, column)):
                i, j = row & 255, column & 255
                square[i, j], square[j, i] = square[j, i], square[i, j]


@helper
def _pass_over(row: Array, ahead: Array) -> bool:
    """One cell of a sweep: it may move to the best stop ahead, and is a stop for the cells behind."""
    change = np.uint8(0)
    for lane in range(len(row)):
        old, best = row[lane], ahead[lane]
        row[lane] = min(old, np.uint8(best + 1))
        change = np.uint8(change | old ^ row[lane])
        ahead[lane] = min(old, best)
    return bool(change)


@kernel(GAMES, boolean, uint8[:, ::1], allocates=True)
def spread(games: Array, of_runners: bool, rows: Array) -> None:
    """Let the robot that numbers the rows move first, stopping anywhere. Each column is solved apart."""
    game = games[0]
    first_slot, end_slot = 0, game.runners
    if not of_runners and game.runners < game.robots:
        first_slot, end_slot = game.runners, game.robots
    ahead = np.empty(rows.shape[1], np.uint8)
    leaving = np.empty((4 * CELLS, rows.shape[1]), np.uint8)
    _sweep_until_still(game, first_slot, end_slot, rows, ahead, leaving)


@helper
def _sweep_until_still(
    game: Record, first_slot: int, end_slot: int, rows: Array, ahead: Array, leaving: Array
) -> None:
    """`ahead` is the best stop further along a line; `leaving` keeps it for each side of each barrier."""
    for side in range(4 * CELLS):
        if game.barriers[0, side >> 2] != NO_BARRIER:
            _fill(leaving[side], FAR)
    direction = still = 0
    while still < 4:
        changed = False
        for number in range(CELLS - 1, -1, -1):
            cell = along(number, direction) & 255
            if game.runs[cell, direction] == 0:
                _fill(ahead, FAR)
            if game.barriers[0, cell] == NO_BARRIER:
                changed |= _pass_over(rows[cell], ahead)
                continue
            changed |= _lower(leaving[4 * cell + direction], ahead, 0)
            changed |= _lower(rows[cell], ahead, 1)
            _fill(ahead, FAR)
            for slot in range(first_slot, end_slot):
                _lower(ahead, leaving[4 * cell + (direction ^ game.barriers[slot, cell] & 3)], 0)
        still = 0 if changed else still + 1
        direction = direction + 1 & 3


@kernel(uint8[:, ::1])
def transpose(square: Array) -> None:
    _transpose(square)


@kernel(uint8[:, ::1], uint8[::1])
def cap_rows(rows: Array, caps: Array) -> None:
    for cell in range(CELLS):
        cap = caps[cell]
        for lane in range(rows.shape[1]):
            rows[cell, lane] = min(rows[cell, lane], cap)


@kernel(GAMES, STOPS, uint8[::1], uint8[:, ::1], allocates=True)
def seed_first_blocker(games: Array, runner_stops: Array, alone: Array, blocked: Array) -> None:
    """`alone[runner]`: the moves left by walls alone. `blocked[helper, runner]`: if the next move hits it."""
    at_walls, count = np.empty(len(runner_stops), np.int64), 0
    for index in range(len(runner_stops)):
        at_walls[count] = index
        count += runner_stops[index].blocker == NOWHERE
    alone[games[0].goal] = 0
    changed = True
    while changed:
        changed = False
        for index in range(count):
            stop = runner_stops[at_walls[index]]
            if alone[stop.end] + 1 < alone[stop.start]:
                alone[stop.start] = alone[stop.end] + 1
                changed = True
    for index in range(len(runner_stops)):
        stop = runner_stops[index]
        if alone[stop.end] < FAR and stop.blocker != NOWHERE:
            blocked[stop.blocker, stop.start] = min(blocked[stop.blocker, stop.start], alone[stop.end] + 1)


@helper
def _move_within_pair(stops: Array, pair: Array) -> bool:
    """Let the robot that numbers the rows move once more, against a wall or the robot of the columns."""
    changed = False
    for index in range(len(stops)):
        stop = stops[index]
        if stop.blocker == NOWHERE:
            changed |= _lower(pair[stop.start], pair[stop.end], 1)
        elif pair[stop.end, stop.blocker] + 1 < pair[stop.start, stop.blocker]:
            pair[stop.start, stop.blocker] = pair[stop.end, stop.blocker] + 1
            changed = True
    return changed


@helper
def _seed_both_ways(square: Array, one: int, other: int, moves: int) -> None:
    if moves < square[one, other]:
        square[one, other] = square[other, one] = moves


@kernel(STOPS, STOPS, uint8[:, ::1], uint8[:, :, ::1])
def seed_second_blocker(runner_stops: Array, helper_stops: Array, pair: Array, blocked: Array) -> None:
    """Extend `pair[runner, helper]` from the first blocker's seeds to all that those two can do unaided.

    `blocked[runner, helper, helper]` gets the moves left if the next one hits the second helper.
    """
    changed = True
    while changed:
        changed = _move_within_pair(runner_stops, pair)
        _transpose(pair)
        changed |= _move_within_pair(helper_stops, pair)
        _transpose(pair)
    for index in range(len(runner_stops)):
        stop = runner_stops[index]
        if stop.blocker != NOWHERE:
            for cell in range(CELLS):
                _seed_both_ways(blocked[stop.start], widen(stop.blocker), cell, pair[stop.end, cell] + 1)
    for cell in range(CELLS):
        for index in range(len(helper_stops)):
            stop = helper_stops[index]
            if stop.blocker != NOWHERE:
                moves = pair[cell, stop.end] + 1
                _seed_both_ways(blocked[cell], widen(stop.start), widen(stop.blocker), moves)
