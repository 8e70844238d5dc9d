"""Whatever a file holds, it is used or refused in a sentence."""

import gzip
import json
from random import Random

import pytest

from engine.board import Board, Goal, Puzzle
from engine.deal import random_puzzle
from engine.errors import InputError
from engine.faces import FACES
from engine.game.options import read_options
from engine.judging import Sighting
from engine.judging.sighting import Hand, SeenRobot
from engine.notation import puzzle_json, read_puzzle
from engine.pieces import Color
from engine.rules import CLASSIC
from referee.cli import main
from referee.files.faces import face_path, load_faces, save_face
from referee.files.tries import RecordedTry, try_bytes
from referee.settings import load_settings
from referee.settings.loading import READERS
from tests.engine.game.play import BOARD, START
from tests.stress.mangling import EFFORT, ODD_VALUES, mangled, scratched


def spoilt(random, *values):
    """A file of these JSON values, one of which has something wrong, or else the file has."""
    values = list(values)
    if random.random() < 0.25:
        return scratched(random, "\n".join(map(json.dumps, values)).encode())
    index = random.choice([0, random.randrange(len(values))])
    values[index] = mangled(random, values[index])
    return "\n".join(map(json.dumps, values)).encode()


def outcome(capsys, *arguments):
    """Run a command for a program and for a person, and return what the first was told."""
    status = main([*map(str, arguments), "--json"])
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert status == (2 if any("error" in line for line in lines) else 0)
    assert main(list(map(str, arguments))) == status
    assert any(capsys.readouterr())
    return lines[0].get("verdict", "error")


@pytest.fixture
def random():
    return Random(8)


def test_puzzles(random, tmp_path, capsys):
    path, found = tmp_path / "puzzle.json", set()
    for _ in range(80 * EFFORT):
        path.write_bytes(spoilt(random, {"id": "a", "unsure": [], **puzzle_json(random_puzzle(random))}))
        found.add(outcome(capsys, "check", path, "--bid", "3", "--moves", "red up left, blue down"))
    assert found >= {"error", "failure"}


def test_typed_moves(random, tmp_path, capsys):
    words = ["red", "Silver", "BLUE", "up", "down", "left", "East", "right"] * 4 + [
        "any",
        "1.",
        "\u0130",
        "{",
    ]
    path, found = tmp_path / "puzzle.json", set()
    path.write_text(json.dumps(puzzle_json(random_puzzle(random, diagonals=True))))
    for _ in range(40 * EFFORT):
        moves = random.choice([" ", ", ", ";\n", "-"]).join(
            ["red", *random.choices(words, k=random.randint(0, 4))]
        )
        found.add(outcome(capsys, "check", path, f"--bid={random.randint(0, 4)}", f"--moves={moves}"))
    assert found >= {"error", "failure"}


def test_exported_tries(random, tmp_path, capsys):
    puzzle = Puzzle(BOARD, START, Goal((13, 1), Color.RED))
    others = [SeenRobot(robot, x + 0.5, y + 0.5) for robot, (x, y) in START.items() if robot != Color.RED]
    sightings = tuple(
        Sighting(step / 4, (SeenRobot(Color.RED, 0.5, y), *others), (Hand(0.5, y),) * (0.5 < y < 5.5))
        for step, y in enumerate([0.5, 0.5, 2.5, 4.5, *[5.5] * 11])
    )
    lines = gzip.decompress(try_bytes(RecordedTry(puzzle, CLASSIC, 3, sightings))).splitlines()
    path, found = tmp_path / "one.try", set()
    for _ in range(60 * EFFORT):
        content = spoilt(random, *map(json.loads, lines))
        path.write_bytes(
            random.choice([content, content, scratched(random, gzip.compress(content, mtime=0))])
        )
        found.add(outcome(capsys, "verify", path))
    assert found >= {"error", "failure"}


def test_saved_faces(random, tmp_path):
    save_face(tmp_path, "mine", next(face for face in FACES.values() if face.diagonals), "SE")
    path, found = face_path(tmp_path, "mine"), set()
    sound = json.loads(path.read_text())
    for _ in range(200 * EFFORT):
        path.write_bytes(spoilt(random, sound))
        try:
            board = Board.from_faces([load_faces(tmp_path)["mine"]] * 4)
        except InputError as error:
            found.add(str(path) in str(error) and "named")
        else:
            # A board that the journal could not read back would keep the referee from starting.
            stored = json.dumps(puzzle_json(Puzzle(board, START, Goal((1, 1), Color.RED))))
            found.add(read_puzzle(json.loads(stored)).board == board and "stored")
    assert found == {"named", "stored"}


def test_settings(random, tmp_path):
    path, found = tmp_path / "settings.toml", set()
    for _ in range(200 * EFFORT):
        keys = random.sample(list(READERS), random.choice([1, 1, 1, 2]))
        text = "\n".join(
            f"{'.'.join(key)} = {json.dumps(random.choice(ODD_VALUES[:12] * 3 + ODD_VALUES))}" for key in keys
        )
        path.write_bytes(random.choice([text.encode(), scratched(random, text.encode())]))
        try:
            found.add(read_options(load_settings(path).game_table).hourglass_seconds > 0 and "used")
        except InputError as error:
            found.add(str(path) in str(error) and "named")
    assert found == {"named", "used"}
