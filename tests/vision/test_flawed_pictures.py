"""Pictures that are smeared, mirrored, miscoloured or of something else: right, unsure or refused."""

import cv2
import numpy as np
import pytest

from calibration import BoardFollower, BoardView, find_board
from engine.errors import InputError
from engine.pieces import ROBOT_COLORS, Chip, Color, Shape
from simulation.stills import random_still
from simulation.things import CARD, Disc
from tests.support.board_scenes import Conditions
from tests.support.board_scenes import photograph as photograph_flat
from tests.support.disturbances import compressed, smeared
from tests.vision.tables import ROBOTS, photograph, renderer, standing
from vision.reading.flat import FlatBoard
from vision.reading.messages import flaw_phrase
from vision.reading.table import read_table

STAR = Chip(Color.BLUE, Shape.HEXAGON)
PIECES = {"chip", *ROBOT_COLORS}


def table():
    return photograph([*standing(), Disc(STAR, 8, 8, CARD)])


@pytest.mark.parametrize(("cells", "angle"), [(0, 0), (0.25, 0), (0.33, 0.8), (0.6, 1.6), (1, 2.5)])
def test_a_smear_is_measured_in_any_direction(cells, angle):
    image, view = table()
    image, _ = smeared((image, view.corners), cells, angle)
    assert FlatBoard.of(image, view).smear == pytest.approx(cells, rel=0.15, abs=0.08)


@pytest.mark.parametrize(("cells", "doubted"), [(0.1, set()), (0.24, {"chip"}), (0.5, PIECES)])
def test_a_smear_casts_doubt_on_the_chip_and_then_on_the_robots(cells, doubted):
    image, view = table()
    reading = read_table(smeared((image, view.corners), cells, 0.5)[0], view=view)
    assert (reading.unsure & PIECES, reading.flaw) == (doubted, "smeared" if doubted else None)


@pytest.mark.parametrize("order", [(2, 1, 0), (1, 0, 2), (0, 2, 1), (1, 2, 0)])
@pytest.mark.parametrize("is_mirrored", [False, True])
def test_swapped_channels_are_named_and_leave_no_piece_sure(order, is_mirrored):
    image, view = table()
    reading = read_table(image[..., order].copy(), view=view.mirrored() if is_mirrored else view)
    assert reading.unsure >= PIECES
    assert "swapped" in str(flaw_phrase(reading.flaw))


def dark_and_compressed(image, light, quality):
    return compressed(cv2.convertScaleAbs(image, alpha=light), quality)


@pytest.mark.parametrize(("light", "quality"), [(0.15, 20), (0.2, 15), (0.3, 10)])
def test_no_chip_is_sure_where_the_printed_targets_are_misread(light, quality):
    image, view = photograph([*standing(), Disc(Chip(Color.YELLOW, Shape.TRIANGLE), 8, 8, CARD)])
    reading = read_table(dark_and_compressed(image, light, quality), view=view)
    assert "chip" in reading.unsure
    assert "hard to make out" in str(flaw_phrase(reading.flaw))


@pytest.mark.parametrize(("light", "quality", "doubted"), [(0.2, 15, {"chip", "black"}), (0.3, 40, set())])
def test_a_faint_robot_is_doubted_with_the_print_and_plain_ones_are_not(light, quality, doubted):
    image, view = table()
    assert read_table(dark_and_compressed(image, light, quality), view=view).unsure == doubted


@pytest.mark.parametrize(("seed", "light", "quality"), [(4, 0.3, 10), (5, 0.2, 15)])
def test_four_robots_that_are_doubted_with_the_print_leave_no_piece_sure(seed, light, quality):
    image, _ = random_still(seed)
    assert read_table(dark_and_compressed(image, light, quality), view=find_board(image)).unsure >= PIECES


@pytest.mark.parametrize("axis", [0, 1])
def test_a_mirrored_picture_gives_the_true_board(axis):
    reading = read_table(cv2.flip(table()[0], axis))
    board = renderer().setting.board
    (quarters,) = [k for k in range(4) if reading.board.turned(k) == board]
    again = read_table(cv2.flip(table()[0], axis), view=reading.view.turned(quarters))
    assert (again.board, again.robots, again.chip, again.unsure) == (board, ROBOTS, STAR, set())
    assert reading.mirrored
    assert not reading.unsure


def test_as_pictured_everything_is_where_the_mirrored_picture_shows_it():
    true = read_table(cv2.flip(table()[0], 1))
    pictured = true.as_pictured()

    def places(reading):
        edges = [np.mean(wall.cells, axis=0) for wall in reading.board.walls]
        cells = [item.cell for item in (*reading.board.targets, *reading.board.diagonals)]
        points = np.add([*edges, *cells, *reading.robots.values()], 0.5)
        return np.sort(reading.view.to_image(points), axis=0)

    assert not pictured.view.is_mirrored
    assert np.argmin(np.linalg.norm(pictured.view.corners, axis=1)) == 0
    assert np.abs(places(pictured) - places(true)).max() < 0.3 * true.view.cell_pixels


def test_a_mirrored_board_that_is_lost_is_found_mirrored_again():
    image = cv2.flip(table()[0], 1)
    view = read_table(image).view
    follower, turned = BoardFollower(view, image), cv2.rotate(image, cv2.ROTATE_180)
    for _ in range(4):
        found = follower.follow(turned)
    assert np.abs(found.corners + view.corners - view.size).max() < 5


def test_robots_of_another_artwork_are_not_surely_absent():
    image, view = photograph([])
    assert not read_table(image, view=view).unsure
    for cell, paint in zip(
        ROBOTS.values(), [(0, 0, 220), (0, 170, 0), (220, 0, 0), (0, 220, 220)], strict=True
    ):
        corners = view.to_image(np.add(cell, [(0.5, 0.25), (0.7, 0.75), (0.3, 0.75)]))
        cv2.fillPoly(image, [corners.astype(np.int32)], paint)
    reading = read_table(image, view=view)
    assert all(color in reading.unsure or reading.robots.get(color) == cell for color, cell in ROBOTS.items())


@pytest.mark.parametrize("cloth", ["plain", "wood", "tiles", "gingham", "squared"])
def test_corners_set_on_a_bare_table_find_no_board(cloth):
    scene = photograph_flat(None, Conditions(table=cloth, clutter=20), np.random.default_rng(1))
    with pytest.raises(InputError) as error:
        read_table(scene.image, view=BoardView.from_corners(scene.corners, (960, 720)))
    assert error.value.code == "no_board"
