from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from engine.notation import robots_json
from engine.pieces import ROBOT_COLORS, Color
from simulation.renderer import Renderer, random_setting
from simulation.stills import random_still
from simulation.things import CARD, Marker, Robot
from tests.support.readings import wrong_parts
from tests.vision.tables import ROBOTS, photograph, read, renderer, standing
from vision.reading.detections import Detection
from vision.reading.robots import assign_colors
from vision.reading.table import read_table


def without(color):
    return {other: cell for other, cell in ROBOTS.items() if other != color}


def test_markers_are_not_robots():
    cells = [(3, 3), (5, 12), (11, 5), (13, 10), (9, 2)]
    markers = [Marker(color, x + 0.5, y + 0.5) for color, (x, y) in zip(ROBOT_COLORS, cells, strict=True)]
    alone, with_robots = read(markers), read(markers + standing())
    assert (alone.robots, alone.unsure) == ({}, set())
    assert (with_robots.robots, with_robots.unsure) == (ROBOTS, set())


def test_a_robot_on_another_colour_of_marker_keeps_its_own():
    markers = [Marker(Color.BLUE, 2.5, 4.5), Robot(Color.RED, 2.5, 4.5, CARD)]
    assert read(markers + standing(without("red"))).robots == ROBOTS


@pytest.mark.parametrize("silver", [False, True])
def test_the_fifth_robot_is_black_also_when_it_is_silver(silver):
    robots = {**ROBOTS, Color.BLACK: (13, 9)}
    reading = read(standing(robots), renderer(silver=silver))
    assert (reading.robots, reading.unsure) == (robots, set())


@pytest.mark.parametrize(
    "cells",
    [
        [(0, 0), (15, 0), (15, 15), (0, 15)],
        [(3, 4), (4, 4), (5, 4), (4, 5)],
        [(1, 2), (3, 6), (4, 1), (6, 3)],
    ],
    ids=["leaning out of the corners", "touching", "on targets"],
)
def test_the_cell_is_where_the_foot_stands(cells):
    robots = dict(zip(ROBOT_COLORS, cells, strict=False))
    reading = read(standing(robots))
    assert (reading.robots, reading.unsure) == (robots, set())
    assert all(
        np.abs(np.subtract(reading.feet[color], cell) - 0.5).max() < 0.2 for color, cell in robots.items()
    )


def test_a_robot_between_two_cells_is_unsure():
    assert read([*standing(without("red")), Robot(Color.RED, 3.0, 4.5)]).unsure == {"red"}


def test_a_robot_beside_the_board_is_not_in_the_game():
    reading = read([*standing(without("red")), Robot(Color.RED, 5.5, 16.8)])
    assert (reading.robots, reading.unsure) == (without("red"), set())


def test_a_missing_robot_is_doubted_while_the_others_are_there():
    reading = read(standing(without("blue")))
    assert (reading.robots, reading.unsure) == (without("blue"), {"blue"})


def test_robots_are_unsure_under_a_camera_that_is_almost_beside_them():
    image, view = photograph(standing())
    assert "yellow" in read_table(image, view=view.with_camera((8, -6, 7))).unsure


def test_many_doubtful_robots_spoil_the_whole_picture():
    twins = standing({color: (x + 2, y + 1) for color, (x, y) in ROBOTS.items()})
    assert read([*standing(), *twins]).unsure >= {"chip", *ROBOT_COLORS}


def test_two_robots_of_one_colour_are_unsure():
    assert "red" in read([*standing(), Robot(Color.RED, 9.5, 5.5)]).unsure


@pytest.mark.parametrize(
    "sleeve", [(120, 150, 205), (40, 40, 190), (35, 35, 35)], ids=["skin", "red", "black"]
)
def test_robots_under_an_arm_are_unsure_and_the_others_are_not(sleeve):
    image, view = photograph(standing({**ROBOTS, Color.BLACK: (2, 5)}))
    start, end = view.to_image([(-4, 4), (2.7, 4.8)]).astype(int).tolist()
    cv2.line(image, start, end, sleeve, round(3.4 * view.cell_pixels))
    reading = read_table(image, view=view, board=renderer().setting.board)
    assert reading.robots == without("red")
    assert reading.unsure - {"chip"} == {"red", "black"}


def detection(**chances):
    row = [chances.get(color, 0) for color in ROBOT_COLORS]
    return Detection(np.zeros(2), 0, np.array([*row, 1 - sum(row)]), 0)


def test_a_figure_between_two_colours_takes_the_one_that_is_free():
    red, orange = detection(red=0.999), detection(red=0.6, yellow=0.4)
    shares = dict(zip(ROBOT_COLORS, assign_colors([orange, red]), strict=True))
    assert shares["red"][0] is red
    assert shares["yellow"][0] is orange
    assert min(shares["red"][1], shares["yellow"][1]) > 0.95


def test_a_faint_figure_casts_doubt_on_an_absence():
    found, chance = assign_colors([detection(black=0.3)])[ROBOT_COLORS.index(Color.BLACK)]
    assert found is None
    assert 0.5 < chance < 0.9


@pytest.mark.parametrize(
    "seed", [15, 313, 373], ids=["of a robot", "of the sand timer", "from beside the board"]
)
def test_a_shadow_is_no_silver_robot(seed):
    image, truth = random_still(seed)
    reading = read_table(image)
    assert "black" not in truth["robots"]
    assert (Color.BLACK in reading.robots, reading.unsure) == (False, frozenset())


@pytest.mark.parametrize("seed", [77, 606, 654])
def test_neighbours_in_a_steep_view_have_no_third_robot_between_them(seed):
    image, truth = random_still(seed)
    reading = read_table(image)
    assert (robots_json(reading.robots), reading.unsure) == (truth["robots"], frozenset())


def test_a_half_hidden_silver_robot_is_not_surely_absent():
    image, truth = random_still(70054)
    reading = read_table(image)
    assert wrong_parts(reading, truth) <= reading.unsure <= {"black"}


def test_a_robot_whose_foot_is_behind_another_is_unsure_in_a_very_steep_view():
    setting = random_setting(Random(5))
    table = Renderer(replace(setting, look=replace(setting.look, silver=True)))
    in_front = {**ROBOTS, Color.BLUE: (14, 11)}
    reading = read([*standing(in_front), Robot(Color.BLACK, 14.45, 12.55)], table)
    assert reading.unsure & set(ROBOT_COLORS) == {"black"}
