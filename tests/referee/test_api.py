"""The public Python names, as docs/commands.md shows them."""

import re
from pathlib import Path

import pytest

import referee

ROOT = Path(__file__).parents[2]
PUZZLE = {"walls": [], "robots": {"red": [0, 0]}, "target": {"cell": [15, 15], "color": "red"}}


def test_the_example_in_the_manual(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/commands.md").read_text(), re.DOTALL)[1], {})
    assert re.fullmatch(r"The target was reached in \d+ moves\.\n", capsys.readouterr().out)


def test_doubt_in_a_reading_is_carried_into_the_answers():
    doubtful = {**PUZZLE, "unsure": ["red"]}
    assert referee.check(PUZZLE, "red down right", bid=2)["verdict"] == "success"
    assert referee.check(doubtful, "red down right", bid=2)["verdict"] == "unsure"
    assert referee.solve(doubtful).items() >= {"count": 2, "unsure": ["red"]}.items()


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (lambda: referee.read(b""), "empty_file"),
        (lambda: referee.solve(PUZZLE, rules="house"), "invalid_value"),
        (lambda: referee.solve(PUZZLE, seconds=0), "invalid_value"),
        (lambda: referee.solve(PUZZLE, target="vortex"), "no_such_target"),
        (lambda: referee.check(PUZZLE, ["red up"], bid=2), "invalid_value"),
        (lambda: referee.verify("absent.mp4", bid=0), "invalid_bid"),
    ],
)
def test_bad_input_raises_our_error(call, code):
    with pytest.raises(referee.RefereeError) as error:
        call()
    assert error.value.code == code
