import json

import numpy as np
import pytest

from engine.judging import costs
from engine.judging.tolerances import SUCCESS_MARGIN
from engine.rules import CLASSIC
from referee.files.tries import RecordedTry, write_try
from tests.engine.judging.scripts import Script
from tests.engine.solver.arenas import puzzle
from training import fit_judge


@pytest.mark.parametrize("too_high", [6.0, 7.0])
def test_a_cost_that_is_set_too_high_is_fitted_down(tmp_path, monkeypatch, too_high):
    table = puzzle("red:C12 blue:N14", "red:J4", walls="C3S D12E D3S J4E")
    sightings = tuple(Script(table, hidden=True).play("red D12 D4 J4").sightings)
    for name in ("known.try", "unknown.try"):
        write_try(tmp_path / name, RecordedTry(table, CLASSIC, 3, sightings))
    (tmp_path / "truth.jsonl").write_text(json.dumps({"file": "known.try", "verdict": "success", "count": 3}))
    (case,) = fit_judge.read_cases(tmp_path)
    for name, value in {**vars(costs), "MOVE": too_high}.items():
        monkeypatch.setattr(costs, name, value)
    before = fit_judge.judged(case)
    assert fit_judge.fit([case] * 3)["MOVE"] < too_high
    after = fit_judge.judged(case)
    assert before.lead < SUCCESS_MARGIN < after.lead
    assert after.lead > before.lead + 1
    assert after.loss < before.loss / 2


def test_a_traced_sum_knows_its_costs():
    grab, move = map(fit_judge.Traced, (1.0, 1.5), np.eye(2))
    total = min(9.0, 3 - (0.5 + 2 * move - grab))
    assert (total, total.shares.tolist()) == (0.5, [1, -2])


def test_only_the_fitted_numbers_are_rewritten():
    source = "MOVE = 1.5  # Why.\nLOST_MOVE = 4.0\n"
    assert fit_judge.rewritten(source, {"MOVE": 2.0}) == "MOVE = 2.0  # Why.\nLOST_MOVE = 4.0\n"
