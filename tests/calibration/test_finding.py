import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration import SURE, BoardView, find_board, snap_to_grid
from calibration.pyramid import Pyramid
from calibration.refining import refine
from simulation.stills import random_still
from tests.calibration.boards import (
    SIDE,
    aligned,
    chessboard,
    flat_board,
    go_board,
    miss,
    refusal_of,
    scene_of,
)
from tests.support.board_scenes import TABLES, Conditions, Scene, photograph, random_conditions
from tests.support.disturbances import banded, smeared

HARDSHIPS = {
    "steep and cornerwise": {"tilt": 55, "turn": 45},
    "upside down": {"tilt": 30, "turn": 170},
    "small among clutter": {"size": (1600, 1200), "cell_pixels": 13, "clutter": 30},
    "large": {"size": (2400, 2400), "cell_pixels": 140, "turn": 1},
    "all borders cut": {"size": (720, 720), "cell_pixels": 48, "turn": 0},
    "two rows cut": {"cell_pixels": 40, "turn": 0, "aim": (8, 5)},
    "gaps": {"gap": 0.3, "tilt": 20},
    "gaps of a whole cell": {"gap": 1.0},
    "wide lens": {"bend": -0.35, "focal": 0.7, "cell_pixels": 42, "turn": 3},
    "arms": {"arms": 2},
    "glare": {"glare": 0.9},
    "dim and warm": {"light": 0.25, "tint": (0.4, 0.8, 1), "noise": 3},
    "blurred and compressed": {"blur": 0.08, "quality": 30},
    **{table: {"table": table, "turn": 0} for table in TABLES},
}


def assert_found(scene, within=0.12):
    view = find_board(scene.image)
    assert miss(aligned(view, scene), scene) < within
    assert view.confidence >= SURE


@pytest.mark.parametrize("hardship", HARDSHIPS)
def test_the_board_is_found(hardship):
    assert_found(scene_of(**HARDSHIPS[hardship]))


@pytest.mark.parametrize("seed", range(8))
def test_the_board_is_found_under_mixed_hardships(seed):
    random = np.random.default_rng(seed)
    assert_found(photograph(flat_board(seed), random_conditions(random), random), within=0.25)


@pytest.mark.parametrize("seed", [9, 22, 48, 125])
def test_stripes_bolder_than_the_lines_are_not_taken_for_cells(seed):
    image, truth = random_still(seed)
    assert_found(Scene(image, np.array(truth["corners"]), None))


@pytest.mark.parametrize("seed", [401, 446])
def test_false_matches_among_faint_lines_do_not_drag_the_grid(seed):
    image, truth = random_still(seed)
    scene = Scene(image, np.array(truth["corners"]), None)
    assert miss(aligned(find_board(image, thorough=False), scene), scene) < 0.1


def test_every_real_photograph(shared):
    for truth in map(json.loads, (shared / "photos" / "truth.jsonl").read_text().splitlines()):
        image = cv2.imread(str(shared / "photos" / truth["file"]))
        assert_found(Scene(image, np.array(truth["corners"]), None), within=0.3)


@pytest.mark.parametrize("turn", [0, 80, 200, 300])
def test_north_west_is_nearest_the_top_left(turn):
    view = find_board(scene_of(turn=turn).image[..., 1].copy())
    assert np.argmin(np.linalg.norm(view.corners, axis=1)) == 0


def test_each_section_is_fitted_by_itself():
    scene = scene_of(gap=0.3, turn=0)
    before, after = find_board(scene.image).to_image([[7.999, 4], [8.001, 4]])
    assert 0.18 < (after[0] - before[0]) / 30 < 0.42


def test_a_section_placed_a_row_into_its_neighbour_is_moved_out():
    # With the last row out of the picture, only the overlap can tell.
    scene = scene_of(turn=0, cell_pixels=40, aim=(8, 6.4))
    sections = np.tile(np.eye(3), (4, 1, 1))
    sections[2, 1, 2] = -1
    wrong = replace(BoardView.from_corners(scene.corners, (960, 720)), sections=sections)
    assert miss(refine(Pyramid(scene.image), wrong).view, scene) < 0.1


def test_a_section_whose_border_is_lost_stays_where_the_centre_has_it():
    scene = scene_of(turn=0)
    view = BoardView.from_corners(scene.corners, (960, 720))
    (left, top), (right, bottom) = view.to_image([(14, 0.2), (15, 7.8)]).round().astype(int)
    image, side = scene.image.copy(), right - left
    floor = np.tile(image[top : top + side, left:right], (9, 3, 1))
    image[top:bottom, right : right + 3 * side] = floor[: bottom - top]
    fitted = refine(Pyramid(image), view)
    assert miss(fitted.view, scene) < 0.1
    assert fitted.confidence >= SURE


def test_a_grid_that_is_half_a_cell_off_is_refused():
    scene = scene_of(turn=0)
    assert refine(Pyramid(scene.image), BoardView.from_corners(scene.corners + 15, (960, 720))) is None


def test_the_lens_is_measured():
    assert find_board(scene_of(**HARDSHIPS["wide lens"]).image).lens.bend == pytest.approx(-0.35, abs=0.03)


def test_half_a_board_is_named():
    half = flat_board().copy()
    half[SIDE // 2 :] = (70, 100, 140)
    assert refusal_of(scene_of(half).image) == "partial_board"
    assert refusal_of(scene_of(cell_pixels=40, turn=0, aim=(8, 0)).image) == "partial_board"


@pytest.mark.parametrize(
    "board",
    [chessboard(), chessboard(pieces=True), go_board(), flat_board(walls=False)],
    ids=["chess", "chess in play", "go", "no walls"],
)
def test_another_game_is_named(board):
    assert refusal_of(scene_of(board, tilt=20).image) == "other_game"


def test_a_board_too_smeared_to_be_found_is_not_taken_for_another_game():
    scene = scene_of()
    assert refusal_of(smeared((scene.image, scene.corners), 0.9, 0.1)[0]) == "blurred"


def test_sections_far_apart_are_named():
    assert refusal_of(scene_of(gap=2, cell_pixels=28).image) == "loose_sections"


@pytest.mark.parametrize("is_turned", [False, True])
def test_a_lamp_whose_bands_hide_the_board_is_named(is_turned):
    image = banded(scene_of().image, 0.8, 13)
    assert refusal_of(image.swapaxes(0, 1).copy() if is_turned else image) == "flicker"


@pytest.mark.parametrize(
    ("conditions", "code"),
    [({"light": 0.004, "noise": 3}, "too_dark"), ({"light": 9}, "too_bright"), ({"blur": 0.5}, "blurred")],
)
def test_a_bad_picture_is_named(conditions, code):
    assert refusal_of(scene_of(**conditions).image) == code


@pytest.mark.parametrize("table", ["plain", "wood", "gingham"])
def test_an_empty_table_has_no_board(table):
    scene = photograph(None, Conditions(table=table, clutter=10), np.random.default_rng(0))
    assert refusal_of(scene.image) == "no_board"


@pytest.mark.parametrize("shape", [(1, 1, 3), (3, 5000, 3), (64, 64, 3)])
def test_a_tiny_picture_is_named(shape):
    assert refusal_of(np.full(shape, 120, np.uint8)) == "too_small"


def test_dragged_corners_snap_to_the_grid():
    scene = scene_of(tilt=25, gap=0.15)
    dragged = BoardView.from_corners(
        scene.corners + np.array([[6, -5], [-4, 6], [5, 5], [0, -7]]), (960, 720)
    )
    assert miss(snap_to_grid(scene.image, dragged), scene) < 0.06 < 0.2 < miss(dragged, scene)


def test_dragged_corners_stand_where_no_grid_shows():
    dragged = BoardView.from_corners(scene_of().corners, (960, 720))
    assert snap_to_grid(np.full((720, 960, 3), 150, np.uint8), dragged) is dragged


@pytest.mark.parametrize(("seed", "size"), [(685, None), (13, (1632, 1224))])
def test_a_board_whose_grid_is_as_faint_as_the_print_in_its_cells_is_found(seed, size):
    image, truth = random_still(seed, size=size)
    view = find_board(image)
    assert np.abs(view.corners - truth["corners"]).max() < 0.15 * view.cell_pixels
    assert view.confidence >= SURE
