"""Flat drawings to photograph with `tests.support.board_scenes`, and ways to compare views."""

from functools import cache

import cv2
import numpy as np
import pytest

from calibration import NoBoardError, find_board
from tests.support.board_scenes import FLAT_CELL, FLAT_MARGIN, Conditions, photograph

MARGIN = round(FLAT_MARGIN * FLAT_CELL)
SIDE = 16 * FLAT_CELL + 2 * MARGIN
WALL = (70, 70, 75)


def _at(x, y):
    return round(MARGIN + x * FLAT_CELL), round(MARGIN + y * FLAT_CELL)


@cache
def flat_board(layout=0, walls=True):
    random = np.random.default_rng(layout)
    cell = np.full((FLAT_CELL, FLAT_CELL, 3), (190, 200, 210), np.uint8)
    cell[10:-10, 10:-10] = 225
    cell[18:-18, 18:-18] = (165, 205, 210)
    cell[[0, -1]] = cell[:, [0, -1]] = 130
    board = cv2.copyMakeBorder(np.tile(cell, (16, 16, 1)), *[MARGIN] * 4, cv2.BORDER_CONSTANT, value=WALL)
    if not walls:
        return board
    cv2.rectangle(board, _at(7, 7), _at(9, 9), WALL, -1)
    for place in (random.integers(2, 7), random.integers(10, 15)):
        for start in (0, 15):
            cv2.line(board, _at(place, start), _at(place, start + 1), WALL, 10)
            cv2.line(board, _at(start, place), _at(start + 1, place), WALL, 10)
    for left in (1, 4, 9, 12):
        for top in (1, 4, 9, 12):
            x, y = random.integers(0, 3, 2) + np.array([left, top])
            east, south = random.integers(0, 2, 2)
            cv2.line(board, _at(x + east, y), _at(x + east, y + 1), WALL, 10)
            cv2.line(board, _at(x, y + south), _at(x + 1, y + south), WALL, 10)
            cv2.circle(board, _at(x + 0.5, y + 0.5), 12, random.integers(0, 220, 3).tolist(), -1)
    return board


def chessboard(pieces=False):
    rows, columns = np.indices((SIDE, SIDE)) * 8 // SIDE
    board = np.where(((rows + columns) % 2)[..., None], (60, 80, 120), (190, 220, 235)).astype(np.uint8)
    for row in (0, 1, 6, 7) if pieces else ():
        for column in range(8):
            cv2.circle(board, _at(2 * column + 1, 2 * row + 1), 26, (30 + 28 * row,) * 3, -1)
    return board


def go_board():
    board = np.full((SIDE, SIDE, 3), (120, 180, 215), np.uint8)
    lines = np.linspace(20, SIDE - 20, 19).astype(int)
    for at in lines:
        board[at : at + 2, 20:-20] = board[20:-20, at : at + 2] = 70
    for number, stone in enumerate(np.random.default_rng(0).choice(lines, (70, 2)).tolist()):
        cv2.circle(board, stone, 20, (235 if number % 2 else 25,) * 3, -1)
        cv2.circle(board, stone, 3, (255,) * 3, -1)
    return board


def scene_of(board=None, seed=0, **conditions):
    flat = flat_board() if board is None else board
    return photograph(flat, Conditions(**conditions), np.random.default_rng(seed))


def miss(view, scene):
    """The largest error of a corner in cells, with the corners taken in their order."""
    return np.linalg.norm(view.corners - scene.corners, axis=1).max() / view.cell_pixels


def aligned(view, scene):
    return min((view.turned(quarters) for quarters in range(4)), key=lambda turned: miss(turned, scene))


def refusal_of(image):
    with pytest.raises(NoBoardError) as refusal:
        find_board(image)
    return refusal.value.code
