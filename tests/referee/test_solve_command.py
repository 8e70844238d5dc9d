import json

import pytest

from engine.notation import puzzle_json
from referee.cli import main
from referee.solving.compiling import compile_solver
from tests.engine.solver.arenas import long_puzzle, puzzle

SHOT = puzzle_json(puzzle("red:A1", "red:C1", walls="A1S B1S C1S C1E"))
LONG = puzzle_json(long_puzzle())


@pytest.fixture
def solve(tmp_path, capsys):
    compile_solver()

    def solve(rows, *flags):
        path = tmp_path / "puzzles.jsonl"
        path.write_text("\n".join(map(json.dumps, rows)))
        status = main(["solve", str(path), *flags])
        output = capsys.readouterr().out
        return status, [json.loads(line) for line in output.splitlines()] if "--json" in flags else output

    return solve


def test_a_way_as_json(solve):
    status, (answer,) = solve([{"id": "shot", **SHOT}], "--json", "--rules", "plain")
    assert status == 0
    assert answer.pop("ms") > 0
    move = {"robot": "red", "direction": "right", "from": [0, 0], "to": [2, 0]}
    assert answer == {"id": "shot", "count": 1, "moves": [move]}


def test_the_rules_are_classic_unless_given_and_no_way_is_an_answer(solve):
    status, (answer,) = solve([SHOT], "--json")
    assert (status, answer["count"], answer["moves"]) == (0, None, [])


def test_for_a_person_it_draws_the_board_and_names_its_doubts(solve):
    _, text = solve([{**SHOT, "unsure": ["red"]}], "--rules", "plain")
    assert " 1 | R   .  [*]|" in text
    assert "1. red right, A1 to C1\nThe shortest way takes 1 move.\nUnsure of the red robot" in text


@pytest.mark.parametrize(("limit", "value"), [("time", "0.001"), ("memory", "2")])
def test_a_limit_is_no_fault_of_the_input(solve, limit, value):
    status, (answer,) = solve([LONG], "--json", f"--{limit}-limit", value)
    assert (status, answer["code"]) == (0, f"{limit}_limit")
    assert "count" not in answer
    assert 1 <= answer["at_least"] <= 14
    assert f"--{limit}-limit" in answer["error"]


def test_a_bad_puzzle_gives_exit_code_2_after_the_others_are_solved(solve):
    status, (bad, good) = solve([{**SHOT, "id": "bad", "robots": {}}, LONG], "--json")
    assert (status, bad["id"], bad["code"], good["count"]) == (2, "bad", "robot_missing", 14)


def test_an_unknown_chip_is_refused(solve):
    status, (answer,) = solve([LONG], "--json", "--target", "pink-moon")
    assert status == 2
    assert "pink-moon" in answer["error"]


@pytest.mark.parametrize("value", ["0", "-1", "nan", "inf", "soon"])
def test_a_senseless_limit_is_refused(solve, value):
    with pytest.raises(SystemExit, match="2"):
        solve([SHOT], "--time-limit", value)
