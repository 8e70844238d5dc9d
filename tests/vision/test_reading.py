"""Whole readings of simulated tables and real photographs, and what is refused."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.advice import ADVICE_CODES, REGIONS, Advice
from engine.errors import InputError
from engine.pieces import ROBOT_COLORS
from referee.files.pictures import load_picture
from simulation.stills import random_still
from tests.boards import catalogue_board
from tests.support.disturbances import darken, tint
from tests.support.readings import wrong_parts
from tests.vision.tables import ROBOTS, SECTIONS, photograph, read, standing
from vision.networks import WEIGHTS
from vision.reading.messages import advice_phrase
from vision.reading.overlay import draw_reading
from vision.reading.table import read_table


@pytest.mark.parametrize("seed", range(8))
def test_a_simulated_table_is_read_with_no_help_and_surely_unless_steep(seed):
    image, truth = random_still(seed)
    reading = read_table(image)
    assert not wrong_parts(reading, truth)
    assert truth["tilt"] > 35 or not reading.unsure


def test_every_real_photograph_is_right_or_unsure_and_the_mounted_ones_are_right(shared):
    for truth in map(json.loads, (shared / "photos/truth.jsonl").read_text().splitlines()):
        picture = load_picture(shared / "photos" / truth["file"])
        reading = read_table(picture.image)
        truth["corners"] = np.array(truth["corners"]) / picture.scale
        assert wrong_parts(reading, truth) <= reading.unsure, truth["file"]
        assert truth["tier"] == "wild" or not reading.unsure, truth["file"]


@pytest.mark.parametrize("disturb", [darken, tint])
def test_another_lamp_reads_alike(disturb):
    image, view = photograph(standing())
    image, _ = disturb((image, view.corners), np.random.default_rng(0))
    reading = read_table(image, view=view)
    assert (reading.board.sections, reading.robots, reading.unsure) == (SECTIONS, ROBOTS, set())


def test_every_part_has_a_confidence_and_the_engine_gets_the_same_reading():
    reading = read(standing())
    assert set(reading.confidence) == {"board", "chip", *ROBOT_COLORS}
    assert all(0.9 < confidence <= 1 for confidence in reading.confidence.values())
    assert (reading.seen.board, reading.seen.robots, reading.seen.chip) == (
        catalogue_board(SECTIONS),
        ROBOTS,
        None,
    )


def test_a_given_board_is_trusted():
    board = catalogue_board(("1B", "2B", "3D", "4A"))
    reading = read(standing(), board=board)
    assert (reading.board, reading.robots) == (board, ROBOTS)
    assert [face.id for face in reading.faces] == list(board.sections)


def test_a_doubtful_grid_makes_every_part_unsure():
    image, view = photograph(standing())
    assert read_table(image, view=replace(view, confidence=0.3)).unsure == {"board", "chip", *ROBOT_COLORS}


def test_threads_may_read_at_once():
    moved = {color: (x + 1, y) for color, (x, y) in ROBOTS.items()}
    pictures = [photograph(standing(robots)) for robots in (ROBOTS, moved)] * 2
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda picture: read_table(picture[0], view=picture[1]).robots, pictures))
    assert found == [ROBOTS, moved] * 2


def test_a_picture_of_nothing_names_the_cause_and_the_cure():
    with pytest.raises(InputError, match="lamp") as error:
        read_table(np.zeros((480, 640, 3), np.uint8))
    assert error.value.code == "too_dark"


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda image: image // 40, "too_dark"),
        (lambda image: image[:, :450], "partial_board"),
        (lambda image: np.full_like(image, 170), "no_board"),
    ],
)
def test_a_remembered_view_does_not_make_up_a_board(spoil, code):
    image, view = photograph(standing())
    with pytest.raises(InputError) as error:
        read_table(spoil(image), view=view)
    assert error.value.code == code


def test_a_picture_without_colour_is_unsure_of_colours():
    image, view = photograph(standing())
    grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    assert read_table(grey, view=view).unsure >= set(ROBOT_COLORS)


@pytest.mark.parametrize("code", ADVICE_CODES)
def test_each_advice_has_a_sentence_that_names_its_place(code):
    for region in sum(REGIONS, ()) if code in ("cut_off", "glare", "shadow") else [None]:
        named = re.findall("top|bottom|left|right|middle", str(advice_phrase(Advice(code, region))))
        assert region is None or named == region.split()


def test_the_overlay_marks_each_foot_and_leaves_the_picture_alone():
    image, view = photograph(standing())
    before = image.copy()
    overlay = draw_reading(image, read_table(image, view=view))
    x, y = (
        (view.to_image([np.add(ROBOTS["red"], (0, 0.5))])[0] * len(overlay) / len(image)).round().astype(int)
    )
    assert tuple(overlay[y, x]) == (40, 40, 255)
    assert (image == before).all()


def test_the_weights_stay_under_two_megabytes():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 2_000_000
