from dataclasses import replace

import cv2
import pytest

from engine.board import Board, Diagonal, Target, Wall
from engine.faces import FACES
from engine.pieces import Color
from tests.vision.tables import ROBOTS, SECTIONS, photograph, read, renderer, standing
from vision.reading.sections import faces_of
from vision.reading.table import read_table

OTHERS = tuple(FACES[name] for name in SECTIONS[1:])
PRINTED = FACES["1A"]
# The face 1D in a mirror, which no box holds.
MIRRORED = replace(
    FACES["1D"],
    id=None,
    group=None,
    walls=frozenset(Wall(y, x, "S" if side == "E" else "E") for x, y, side in FACES["1D"].walls),
    targets=frozenset(Target(cell[::-1], chip) for cell, chip in FACES["1D"].targets),
    diagonals=frozenset(diagonal._replace(cell=diagonal.cell[::-1]) for diagonal in FACES["1D"].diagonals),
)


@pytest.mark.parametrize("quarters", range(4))
def test_all_sixteen_faces_are_named(quarters):
    names = [f"{(group + quarters) % 4 + 1}{'ABCD'[quarters]}" for group in range(4)]
    table = renderer(tuple(FACES[name] for name in names))
    reading = read([], table)
    assert (reading.board, reading.unsure) == (table.setting.board, set())


def test_two_faces_of_one_group_are_read_as_they_lie():
    reading = read([], renderer((FACES["2A"], *OTHERS)))
    assert (reading.board.sections, reading.unsure) == (("2A", *SECTIONS[1:]), set())


@pytest.mark.parametrize("quarter", [0, 2])
def test_an_unknown_face_is_read_wall_by_wall_and_is_unsure(quarter):
    faces = (*OTHERS[:quarter], MIRRORED, *OTHERS[quarter:])
    reading = read([], renderer(faces))
    assert reading.faces == faces
    assert reading.unsure == {"board"}


@pytest.mark.parametrize(
    "steps",
    [
        {1: (1, 0)},
        {2: (0, -1)},
        {0: (1, 1), 3: (-1, 0)},
        dict.fromkeys(range(4), (0, 1)),
    ],
)
def test_sections_that_were_fitted_a_row_off_are_put_back(steps):
    image, view = photograph(standing())
    reading = read_table(image, view=view.with_sections_moved(steps.items()))
    assert (reading.board.sections, reading.robots, reading.unsure) == (SECTIONS, ROBOTS, set())
    assert reading.view.corners == pytest.approx(view.corners, abs=0.01)


def test_an_unknown_face_that_is_fitted_a_row_off_leaves_no_robot_sure():
    image, view = photograph(standing(), renderer((MIRRORED, *OTHERS)))
    reading = read_table(image, view=view.with_sections_moved([(0, (-1, 0))]))
    assert reading.robots != ROBOTS
    assert reading.unsure >= set(ROBOTS)


def test_a_face_with_the_walls_of_a_known_one_a_row_off_stays_where_it_is():
    walls = {Wall(x, y + 1, side) for x, y, side in PRINTED.walls if 0 < y < 6}
    own = replace(MIRRORED, walls=frozenset(walls))
    image, view = photograph([], renderer((own, *OTHERS)))
    reading = read_table(image, view=view)
    assert (reading.view, reading.faces[0]) == (view, own)


def test_a_saved_face_is_known():
    own = replace(MIRRORED, id="attic")
    reading = read([], renderer((MIRRORED, *OTHERS)), faces={**FACES, "attic": own})
    assert (reading.faces[0], reading.unsure) == (own, set())


def test_a_saved_copy_of_a_printed_face_casts_no_doubt_on_it():
    reading = read([], faces={**FACES, "copy": replace(PRINTED, id="copy")})
    assert (reading.board.sections, reading.unsure) == (SECTIONS, set())


@pytest.mark.parametrize(
    "change",
    [
        {"walls": PRINTED.walls | {Wall(4, 4, "E")}},
        {"walls": PRINTED.walls - {Wall(1, 0, "E")}},
        {"diagonals": frozenset({Diagonal((4, 4), Color.RED, "/")})},
        {"targets": frozenset(sorted(PRINTED.targets)[1:])},
    ],
    ids=["one more wall", "one wall fewer", "a barrier", "one target fewer"],
)
def test_a_face_that_is_nearly_a_printed_one_is_unsure(change):
    assert "board" in read([], renderer((replace(PRINTED, id=None, **change), *OTHERS))).unsure


def test_a_covered_section_is_unsure():
    image, view = photograph(standing())
    cv2.fillPoly(image, [view.to_image([(-1, -1), (8, -1), (8, 8), (-1, 8)]).astype("int32")], (150, 90, 60))
    assert "board" in read_table(image, view=view).unsure


def test_a_board_with_an_unknown_face_comes_apart_into_its_faces():
    faces = (OTHERS[0], MIRRORED, *OTHERS[1:])
    assert faces_of(Board.from_faces(faces), FACES) == faces
