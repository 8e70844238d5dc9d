import cv2
import numpy as np
import pytest

from calibration.geometry import BOARD_CORNERS
from calibration.outlines import outlined_grids
from calibration.pyramid import Pyramid
from calibration.view import BoardView
from simulation.stills import random_still
from tests.calibration.boards import refusal_of


def framed_shapes(seed):
    """Pale quadrilaterals with dark frames, of any shape, and some of them cut by the picture's edge."""
    random = np.random.default_rng(seed)
    image = np.full((240, 320, 3), random.integers(20, 200), np.uint8)
    for _ in range(random.integers(1, 4)):
        corners = cv2.convexHull(random.integers(-20, (340, 260), (4, 2)).astype(np.int32))
        cv2.fillPoly(image, [corners], (230, 230, 230))
        cv2.polylines(image, [corners], True, (30, 30, 30), int(random.integers(2, 9)))
    return image


@pytest.mark.parametrize("seed", [3, 13, 92])
def test_the_outline_alone_places_a_steep_or_faint_board_to_a_quarter_of_a_cell(seed):
    image, truth = random_still(seed)
    true_view = BoardView.from_corners(truth["corners"], image.shape[1::-1])
    corners = true_view.to_board(next(outlined_grids(Pyramid(image))).to_image(BOARD_CORNERS))
    assert np.abs(np.abs(corners - 8) - 8).max() < 0.25


@pytest.mark.parametrize("seed", range(12))
def test_a_frame_without_a_grid_is_no_board(seed):
    assert refusal_of(framed_shapes(seed)) in ("no_board", "partial_board", "other_game")
