import json

import pytest

from engine.board import Board, Goal, Puzzle
from engine.errors import InputError
from engine.faces import FACES
from engine.moves import Move
from engine.notation import board_json, read_chip, read_pushes, read_puzzle, read_robots
from engine.pushes import judge_pushes
from engine.rules import CLASSIC, OFFICIAL
from engine.showings import Showing, is_tidying
from tests.boards import catalogue_board

BOARD = catalogue_board(["1A", "2A", "3A", "4A"])


def judge(moves, bid, rules=CLASSIC, red="A1", color="red"):
    robots = read_robots({"red": red, "green": "P1", "blue": "P16", "yellow": "A16"})
    return judge_pushes(Puzzle(BOARD, robots, Goal((13, 1), color)), rules, bid, read_pushes(moves))


@pytest.mark.parametrize(
    ("moves", "bid", "extra", "reason", "count"),
    [
        ("red down right up", 3, {}, "reached", 3),
        ("red down right up left", 9, {}, "reached", 3),
        ("red down right up", 2, {}, "over_bid", 3),
        ("red down right", 3, {}, "gave_up", 2),
        ("", 3, {}, "gave_up", 0),
        ("red up", 3, {}, "blocked", 1),
        ("red up, black up", 3, {}, "blocked", 1),
        ("red down down right", 1, {}, "over_bid", 2),
        ("red down up", 3, {}, "straight_back", 2),
        ("red down up down right up", 5, {"rules": OFFICIAL}, "reached", 5),
        ("red up", 3, {"red": "N6"}, "direct_arrival", 1),
        ("blue up, red up", 3, {"red": "N6"}, "direct_arrival", 2),
        ("red down right up", 3, {"color": "blue"}, "wrong_robot", 3),
    ],
)
def test_typed_moves(moves, bid, extra, reason, count):
    verdict = judge(moves, bid, **extra)
    assert (verdict.reason, len(verdict.moves)) == (reason, count)


def test_a_showing_of_a_robot_that_is_not_on_the_board_is_no_tidying():
    stood_aside = Showing("s", 0, 0, (Move("black", "down", (15, 8), (15, 7)),))
    assert is_tidying(stood_aside, Puzzle(BOARD, {"red": (0, 0), "black": (15, 8)}, Goal((13, 1), "red")))
    assert not is_tidying(stood_aside, Puzzle(BOARD, {"red": (0, 0)}, Goal((13, 1), "red")))


def test_a_fault_is_placed_by_a_landmark():
    assert str(judge("red down right left", 5).message) == "Move 3: red went straight back by the green star."


@pytest.mark.parametrize("text", ["up", "red", "red sideways", "pink up", "red blue up", "black up"])
def test_moves_that_cannot_be_understood(text):
    with pytest.raises(InputError):
        judge(text, 5)


@pytest.mark.parametrize(
    "text", ["red-circle", "Red moon", "red_circle", {"color": "red", "shape": "circle"}]
)
def test_chips_as_people_write_them(text):
    assert str(read_chip(text)) == "red-circle"


def test_keys_that_a_puzzle_does_not_need_are_ignored():
    puzzle = {
        "walls": [],
        "robots": {"red": [0, 0]},
        "target": {"cell": [1, 1], "color": "any"},
        "targets": 7,
    }
    assert read_puzzle(puzzle).goal == ((1, 1), "any")


def test_the_catalogue_agrees_with_the_published_faces(shared):
    published = json.loads((shared / "sections.json").read_text())
    assert {face["id"] for face in published} == FACES.keys()
    for face in published:
        ours = board_json(Board.from_faces([FACES[face["id"]]]))
        assert all(ours[part] == face[part] for part in ("walls", "targets", "diagonals"))
