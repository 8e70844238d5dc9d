import json

import numpy as np
import pytest

from calibration import BoardView, CalibrationError, find_board
from tests.calibration.boards import flat_board, scene_of

CORNERS = [[210, 120], [790, 150], [900, 660], [120, 610]]
POINTS = np.random.default_rng(0).uniform(-1, 17, (200, 2))


@pytest.fixture(scope="module")
def scene():
    return scene_of(tilt=30, bend=-0.15, focal=1.0, gap=0.25, cell_pixels=34)


@pytest.fixture(scope="module")
def view(scene):
    """One with a lens and gaps, so that every step of the map is at work."""
    return find_board(scene.image)


def test_corners_come_back():
    assert BoardView.from_corners(CORNERS, (960, 720)).corners == pytest.approx(np.array(CORNERS), abs=1e-3)


@pytest.mark.parametrize("height", [0, 1.4, np.linspace(0, 2, len(POINTS))])
def test_to_board_undoes_to_image(view, height):
    assert view.to_board(view.to_image(POINTS, height), height) == pytest.approx(POINTS, abs=1e-6)


def test_heads_lean_away_from_the_camera():
    view = BoardView.from_corners(CORNERS, (960, 720)).with_camera((8, 8, 14))
    behind_heads = view.to_board(view.to_image([[8, 8], [15, 8]], 1.4))
    assert behind_heads == pytest.approx(np.array([[8, 8], [8 + 7 * 14 / 12.6, 8]]))


@pytest.mark.parametrize(("tilt", "focal"), [(0, 1.38), (20, 1.38), (35, 0.9), (45, 2.0), (55, 1.2)])
def test_the_camera_is_recovered(tilt, focal):
    scene = scene_of(tilt=tilt, focal=focal, turn=25, cell_pixels=24)
    camera = BoardView.from_corners(scene.corners, (960, 720)).camera
    assert np.linalg.norm(camera - scene.camera) < 0.08 * scene.camera[2]


def test_a_quarter_turn_takes_north_west_to_north_east(view):
    turned = view.turned(1)
    x, y = POINTS.T
    assert turned.corners[1] == pytest.approx(view.corners[0])
    assert turned.to_image(np.column_stack([16 - y, x]), 1) == pytest.approx(view.to_image(POINTS, 1))
    assert turned.turned(-1).upright().corners == pytest.approx(view.corners)


def test_scaling_keeps_the_middles_of_pixels(view):
    assert view.scaled(4).size == (3840, 2880)
    assert view.scaled(4).to_image(POINTS, 1) == pytest.approx(4 * view.to_image(POINTS, 1) + 1.5)


@pytest.mark.parametrize("pixels_per_cell", [8, 16, 48])
def test_rectifying_gives_the_flat_board_back(scene, view, pixels_per_cell):
    step = 48 // pixels_per_cell
    side = 33 * pixels_per_cell // 2
    flat = flat_board()[..., 1].reshape(side, step, side, step).mean(axis=(1, 3))
    rectified = view.rectify(scene.image, pixels_per_cell, 0.25)[..., 1]
    assert np.corrcoef(rectified.ravel(), flat.ravel())[0, 1] > 0.85


def test_the_pixel_map_agrees_with_to_image(view):
    rows, columns = np.indices((18 * 10, 18 * 10))
    points = (np.column_stack([columns.ravel(), rows.ravel()]) + 0.5) / 10 - 1
    assert np.abs(view.pixel_map(10, 1).reshape(-1, 2) - view.to_image(points)).max() < 0.3


def test_json_keeps_everything(view):
    loaded = BoardView.from_json(json.loads(json.dumps(view.to_json())))
    assert loaded.to_image(POINTS, 1) == pytest.approx(view.to_image(POINTS, 1))
    assert (loaded.size, loaded.confidence) == (view.size, view.confidence)


@pytest.mark.parametrize(
    "damage",
    [{"format": 2}, {"homography": [[0] * 3] * 3}, {"lens": None}, {"camera": [8, 8, 0]}, {"size": "x"}],
)
def test_damaged_json_is_refused(view, damage):
    with pytest.raises(CalibrationError) as refusal:
        BoardView.from_json(view.to_json() | damage)
    assert refusal.value.code == "bad_view"


@pytest.mark.parametrize(
    "corners",
    [
        CORNERS[::-1],
        [CORNERS[index] for index in (0, 2, 1, 3)],
        [[5, 5]] * 4,
        CORNERS[:3],
        [[float("nan"), 0], *CORNERS[1:]],
        "corners",
    ],
)
def test_impossible_corners_are_refused(corners):
    with pytest.raises(CalibrationError) as refusal:
        BoardView.from_corners(corners, (960, 720))
    assert refusal.value.code == "bad_corners"
