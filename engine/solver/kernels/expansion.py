"""The hot loop: every move of a batch of positions, and which of them have the wanted bound.

Each position has a *lane*, and each loop here does one small thing to all lanes. The loops over bytes become
vector instructions, and the others have no branch to mispredict and many memory reads under way at once.

A position's bound is the least entry of the table over the *patterns*: the choices of a runner and its
helpers. Each has a column in `weights`, which turns the robots' cells into an index.
"""

import numpy as np

from engine.solver.kernels.compiler import helper, widen
from engine.solver.kernels.sliding import (
    ILLEGAL,
    PLACE_BITS,
    SLOTS,
    Array,
    Record,
    along,
    place_after,
    place_in,
    slide,
    step,
)

LANES = 64
MAX_PATTERNS = 30
MAX_CHILDREN = LANES * SLOTS * 4

BARRED_SHIFT = SLOTS * PLACE_BITS
"""Above its places a position may hold a move that is barred, as `4 * slot + direction + 1`."""

NONE_LEFT = 128
"""A delay of this or more has wrapped round: the move was taken at an earlier level, or is illegal."""

BATCH = np.dtype(
    [
        # Given.
        ("nodes", np.int64, (LANES,)),
        ("positions", np.int64, (LANES,)),
        ("wanted", np.uint8, (LANES,)),
        # Returned: the moves as bits of place, heading, slot, direction and lane;
        # and how many levels each lane can skip before it has more.
        ("moves", np.int32, (MAX_CHILDREN,)),
        ("delays", np.uint8, (LANES,)),
        # For the caller's use.
        ("children", np.int64, (MAX_CHILDREN,)),
        # Of the positions.
        ("cells", np.uint8, (SLOTS, LANES)),
        ("restricted", np.uint8, (SLOTS, LANES)),
        ("cells_along", np.uint8, (4, SLOTS, LANES)),
        ("indices", np.int32, (MAX_PATTERNS, LANES)),
        ("entries", np.uint8, (MAX_PATTERNS, LANES)),
        # Of one robot's move in one direction.
        ("gaps", np.uint8, (LANES,)),
        ("shifts", np.int32, (LANES,)),
        ("tried", np.int32, (LANES,)),
        ("bounds", np.uint8, (LANES,)),
        ("is_due", np.uint8, (LANES,)),
    ],
    align=True,
)


@helper
def position_bound(table: Array, weights: Array, position: int) -> int:
    least = 255
    for pattern in range(weights.shape[1]):
        index = 0
        for slot in range(SLOTS):
            index += weights[slot, pattern] * (place_in(position, slot) & 255)
        least = min(least, table[index])
    return least


@helper
def _unpack(batch: Record) -> None:
    for slot in range(SLOTS):
        for lane in range(LANES):
            position = batch.positions[lane]
            is_barred = (position >> BARRED_SHIFT & 31) - 1 >> 2 == slot
            batch.cells[slot, lane] = place_in(position, slot)
            batch.restricted[slot, lane] = place_in(position, slot) >> 8 | is_barred
        for lane in range(LANES):
            for direction in range(4):
                batch.cells_along[direction, slot, lane] = along(widen(batch.cells[slot, lane]), direction)


@helper
def _look_up_positions(batch: Record, size: int, table: Array, weights: Array) -> None:
    for pattern in range(weights.shape[1]):
        for lane in range(LANES):
            batch.indices[pattern, lane] = 0
        for slot in range(SLOTS):
            weight = weights[slot, pattern]
            if weight:
                for lane in range(LANES):
                    batch.indices[pattern, lane] += weight * batch.cells[slot, lane]
        for lane in range(size):
            batch.entries[pattern, lane] = table[np.uint32(batch.indices[pattern, lane])]


@helper
def _slide_by_all_rules(game: Record, position: int, slot: int, direction: int) -> tuple[int, int]:
    """The place and the heading. An illegal move stays in its place."""
    place = place_in(position, slot)
    end, heading, deflected = slide(game, position, slot, direction)
    if end == ILLEGAL or 4 * slot + direction + 1 == position >> BARRED_SHIFT & 31:
        return place, heading
    after = place_after(game, place, direction, end, deflected)
    return (place if after == ILLEGAL else after), heading


@helper
def _slide_all(game: Record, batch: Record, size: int, slot: int, direction: int) -> None:
    for lane in range(LANES):
        gap, own = np.uint8(255), batch.cells_along[direction, slot, lane]
        for other in range(SLOTS):
            gap = min(gap, np.uint8(batch.cells_along[direction, other, lane] - own - 1))
        batch.gaps[lane] = gap
    for lane in range(size):
        cell = widen(batch.cells[slot, lane])
        place = cell + min(batch.gaps[lane], game.runs[cell, direction]) * step(direction) & 255
        heading = direction
        if game.barriers[0, place] | batch.restricted[slot, lane]:
            place, heading = _slide_by_all_rules(game, batch.positions[lane], slot, direction)
        batch.shifts[lane] = (place & 255) - cell
        batch.tried[lane] = (place << 7 | heading << 5 | 4 * slot + direction) << 8 | lane


@helper
def _look_up_moves(batch: Record, size: int, slot: int, table: Array, weights: Array) -> None:
    for lane in range(LANES):
        batch.bounds[lane] = 255
    for pattern in range(weights.shape[1]):
        weight = weights[slot, pattern]
        if weight:
            for lane in range(size):
                index = np.uint32(batch.indices[pattern, lane] + weight * batch.shifts[lane])
                batch.bounds[lane] = min(batch.bounds[lane], table[index])
        else:
            for lane in range(LANES):
                batch.bounds[lane] = min(batch.bounds[lane], batch.entries[pattern, lane])


@helper
def _keep_due_moves(batch: Record, size: int, count: int) -> int:
    for lane in range(LANES):
        excess = np.uint8(batch.bounds[lane] - batch.wanted[lane] if batch.shifts[lane] else 255)
        batch.is_due[lane] = excess == 0
        batch.delays[lane] = min(batch.delays[lane], np.uint8(excess - 1))
    for lane in range(size):
        batch.moves[np.uint64(count)] = batch.tried[lane]
        count += batch.is_due[lane]
    return count


@helper
def expand(game: Record, batch: Record, size: int, table: Array, weights: Array) -> int:
    """Fill `moves` and `delays` for the first `size` lanes, and return the number of moves."""
    _unpack(batch)
    _look_up_positions(batch, size, table, weights)
    for lane in range(LANES):
        batch.delays[lane] = NONE_LEFT
    count = 0
    for slot in range(game.robots):
        for direction in range(4):
            _slide_all(game, batch, size, slot, direction)
            _look_up_moves(batch, size, slot, table, weights)
            count = _keep_due_moves(batch, size, count)
    return count
