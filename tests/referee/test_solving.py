"""The solver's processes: in the background, and around a cold or damaged cache."""

import json
import os
import pickle
import queue
import subprocess
import sys
import time

import pytest

from engine.notation import puzzle_json
from engine.rules import CLASSIC, PLAIN
from engine.solver import Limit
from referee.solving import BackgroundSolver, background, compiling
from tests.engine.solver.arenas import assert_wins, long_puzzle, puzzle

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and priorities")

PATIENCE = 300
SHORT = puzzle("red:A1", "red:P16")
SLOW = puzzle("red:A1 green:P1 blue:A16 yellow:P16 black:B1", "red:E12")


@pytest.fixture
def children(monkeypatch):
    """Each child, as it is started."""
    compiling.compile_solver()
    started, start_child = queue.Queue(), background.start_child

    def start_and_tell(*arguments, **options):
        child = start_child(*arguments, **options)
        started.put(child)
        return child

    monkeypatch.setattr(background, "start_child", start_and_tell)
    return lambda: started.get(timeout=PATIENCE)


@pytest.fixture
def solver(children):
    solver = BackgroundSolver(megabytes=1000)
    yield solver
    solver.close()


def python(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    options = {"capture_output": True, "text": True, "check": True, "timeout": PATIENCE}
    return subprocess.run(command, env={**os.environ, **environment}, **options).stdout


def test_a_new_puzzle_replaces_the_one_being_solved(solver, children):
    answers = queue.Queue()
    solver.start(SLOW, CLASSIC, answers.put)
    first = children()
    solver.start(long_puzzle(), CLASSIC, answers.put)
    assert first.wait(PATIENCE) < 0
    assert_wins(long_puzzle(), CLASSIC, answers.get(timeout=PATIENCE).moves)
    assert answers.empty()


def test_the_child_gives_way_and_closing_ends_it_without_an_answer(solver, children):
    answers = []
    solver.start(SLOW, CLASSIC, answers.append)
    child = children()
    while os.getpriority(os.PRIO_PROCESS, child.pid) < 19:
        time.sleep(0.01)
    solver.close()
    assert child.wait(PATIENCE) < 0
    assert answers == []


@pytest.mark.parametrize(("deaths", "count", "limit"), [(1, 2, None), (2, None, Limit.FAILURE)])
def test_a_child_that_dies_is_replaced_once(solver, children, deaths, count, limit):
    answers = queue.Queue()
    solver.start(SHORT, PLAIN, answers.put)
    for _ in range(deaths):
        children().kill()
    solution = answers.get(timeout=PATIENCE)
    assert (solution.count, solution.limit) == (count, limit)


def test_the_child_ends_without_an_answer_when_its_parents_pipe_closes(children):
    request = pickle.dumps((SLOW, CLASSIC, PATIENCE, 1000))
    worker = [sys.executable, "-m", "referee.solving.worker"]
    assert subprocess.run(worker, input=request, capture_output=True, check=True).stdout == b""


def test_the_serving_process_does_not_import_numba():
    assert (
        python("-c", "import sys, referee.solving, engine.solver; print('numba' in sys.modules)") == "False\n"
    )


def test_a_cold_or_damaged_cache_is_filled_while_the_plain_solver_answers(tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    path = tmp_path / "puzzles.jsonl"
    path.write_text("\n".join(json.dumps(puzzle_json(each)) for each in (SHORT, long_puzzle())))

    def solve(seconds):
        output = python("-m", "referee", "solve", path, "--json", "--time-limit", seconds, **cache)
        return [json.loads(line).get("count") for line in output.splitlines()]

    assert solve(0.3) == [2, None]
    assert "compiled" in python("-m", "referee.solving", **cache)
    (damaged,) = tmp_path.glob("cache/*/*.cap_rows*.nbc")
    damaged.write_bytes(b"")
    assert solve(PATIENCE) == [2, 14]
    assert damaged.stat().st_size > 0


def test_a_read_only_install_keeps_its_cache_in_the_home_or_else_a_private_folder(tmp_path, monkeypatch):
    unwritable = tmp_path / "a file"
    unwritable.touch()
    monkeypatch.setattr(compiling, "_BESIDE_THE_CODE", unwritable / "__pycache__")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def choose(home):
        monkeypatch.setenv("NUMBA_CACHE_DIR", "")
        monkeypatch.setenv("XDG_CACHE_HOME", str(home))
        return compiling.cache_folder.__wrapped__()

    assert choose(tmp_path) == tmp_path / "ricochet-referee"
    private = choose(unwritable)
    assert (private.parent, os.environ["NUMBA_CACHE_DIR"]) == (tmp_path, str(private))
    private.chmod(0o777)
    assert choose(unwritable) is None
