"""Fit the judge's costs to exported tries whose truth is known.

    python -m benchmarks.demonstrations --first-seed 20000 --count 300 --keep build/tries
    python -m training.fit_judge build/tries [REPORTS ...] [--write]

A folder may hold exported tries with their truth in `truth.jsonl`, and owners' reports. A report counts if
the table ruled it a failure, or a success whose moves were tapped.

A hypothesis adds up costs, so judging a try once tells how each of its endings depends on each cost. The fit
moves the costs so that true endings lead by more, but not far from where they were. It then judges the close
tries again, since other hypotheses now survive, and repeats. The best round is checked on all tries.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.errors import InputError
from engine.judging import TryJudge, costs
from engine.verdict import Outcome
from referee.files.tries import SUFFIX, RecordedTry, read_try
from referee.reports.replaying import tracked_again
from referee.reports.report import ShowingCase
from referee.reports.zip_file import read_report

# Close tries say nothing of how often people cheat. A dearer fault, or a cheaper robot in the wrong place,
# would let a cheat pass for a win.
_FAULTS = ("STRAIGHT_BACK", "DIRECT_ARRIVAL", "WRONG_STOP", "CARRY", "NEAR_MISS", "PUT_BACK")
_HELD = (*_FAULTS, "STRAY", "LOST", "LOST_MOVE")
_NAMES = [name for name in vars(costs) if name.isupper() and name not in _HELD]
_ROUNDS = 2
_CLOSE = 12.0  # The lead of the truth up to which a try is learnt from.
_WANTED_LEAD = 6.0  # Beyond which the loss fades.
_STIFFNESS = 12.0  # The loss for changing a cost by a factor of e.
_UNSURE_LOSS = 4.0
_WRONG_LOSS = 30.0


class Traced(float):
    """A sum of costs that knows how much of each it holds. Other arithmetic gives a plain number."""

    shares: np.ndarray

    def __new__(cls, value: float, shares: np.ndarray) -> Traced:
        traced = super().__new__(cls, value)
        traced.shares = shares
        return traced

    def __add__(self, other: float) -> Traced:
        return Traced(float(self) + float(other), self.shares + _shares_of(other))

    def __mul__(self, factor: float) -> Traced:
        return Traced(float(self) * factor, self.shares * factor)

    def __neg__(self) -> Traced:
        return self * -1

    def __sub__(self, other: float) -> Traced:
        return self + -other

    def __rsub__(self, other: float) -> Traced:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__


def _shares_of(cost: float) -> np.ndarray | float:
    return getattr(cost, "shares", 0.0)


class Case(NamedTuple):
    recorded: RecordedTry
    winning_count: int | None
    """The number of moves with which it truly won, or None if it failed."""


def read_cases(folder: Path) -> Iterator[Case]:
    truth = folder / "truth.jsonl"
    rows = map(json.loads, truth.read_text().splitlines() if truth.exists() else [])
    counts = {row["file"]: row["count"] if row["verdict"] == Outcome.SUCCESS else None for row in rows}
    for path in sorted(folder.glob(f"*{SUFFIX}")):
        if path.name in counts:
            yield Case(read_try(path), counts[path.name])
    for report in map(read_report, sorted(folder.glob("*.zip"))):
        case = report.case
        if isinstance(case, ShowingCase) and case.ruled.success is not None:
            sightings = tuple(tracked_again(report, case))
            recorded = RecordedTry(case.puzzle, case.rules, case.bid, sightings, begun_at=case.begun_at)
            if not case.ruled.success:
                yield Case(recorded, None)
            elif case.ruled.moves is not None:
                yield Case(recorded, len(case.ruled.moves))


class Judged(NamedTuple):
    lead: float
    """Of the true ending over the best other. It is `Traced` if both are known and the costs are."""
    loss: float


def judged(case: Case) -> Judged:
    recorded = case.recorded
    judge = TryJudge(recorded.puzzle, recorded.rules, recorded.bid, since=recorded.begun_at)
    any(map(judge.see, recorded.sightings))
    judge.finish()
    verdict, endings = judge.verdict(), judge.endings()
    true_cost = endings.pop(case.winning_count, 2 * _CLOSE)
    lead = min(endings.values(), default=2 * _CLOSE) - true_cost
    loss = float(np.logaddexp(0, _WANTED_LEAD - float(lead)))
    if verdict.outcome is Outcome.UNSURE:
        return Judged(lead, loss + _UNSURE_LOSS)
    count = len(verdict.moves) if verdict.outcome is Outcome.SUCCESS else None
    return Judged(lead, loss + _WRONG_LOSS * (count != case.winning_count))


def fit(cases: Sequence[Case]) -> dict[str, float]:
    """Changes `costs`, and returns the new values."""
    values = first = np.array([getattr(costs, name) for name in _NAMES])
    leads: list[tuple[float, np.ndarray]] = []
    tried: list[tuple[float, list[float]]] = []
    for number in range(_ROUNDS + 1):
        vars(costs).update(zip(_NAMES, map(Traced, values, np.eye(len(values))), strict=True))
        results = list(map(judged, cases))
        tried.append((sum(result.loss for result in results), values.tolist()))
        print(f"Loss {tried[-1][0]:.1f}", flush=True)
        traced = [lead for lead, _ in results if isinstance(lead, Traced)]
        leads += [(float(lead) - lead.shares @ values, lead.shares) for lead in traced]
        if traced and number < _ROUNDS:
            values = _best_values(leads, first, len(traced))
    fitted = {name: float(f"{value:.2g}") for name, value in zip(_NAMES, min(tried)[1], strict=True)}
    vars(costs).update(fitted)
    return fitted


def _best_values(leads: Sequence[tuple[float, np.ndarray]], first: np.ndarray, tries: int) -> np.ndarray:
    """Gradient descent on the logarithms. Each lead is a constant, and its share of each cost."""
    constants, shares = map(np.array, zip(*leads, strict=True))
    change = np.zeros(len(first))
    for _ in range(5000):
        values = first * np.exp(change)
        shortfalls = (1 + np.tanh((_WANTED_LEAD - constants - shares @ values) / 2)) / 2
        slope = 2 * _STIFFNESS * change - shortfalls @ shares * values * tries / len(leads)
        change -= np.clip(slope / 2000, -0.01, 0.01)
    return first * np.exp(change)


def rewritten(source: str, values: dict[str, float]) -> str:
    for name, value in values.items():
        source = re.sub(rf"^{name} = [\d.]+", f"{name} = {value}", source, flags=re.MULTILINE)
    return source


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--write", action="store_true", help="put the result into engine/judging/costs.py")
    options = parser.parse_args()
    try:
        cases = [case for folder in options.folders for case in read_cases(folder)]
    except (InputError, OSError) as error:
        parser.error(str(error))
    results = list(map(judged, cases))
    close = [case for case, result in zip(cases, results, strict=True) if result.lead < _CLOSE]
    if not close:
        parser.error(f"Of {len(cases)} tries with a known truth, none is close enough to learn from.")
    print(f"{len(close)} of {len(cases)} tries are close.", flush=True)
    fitted = fit(close)
    before, after = sum(result.loss for result in results), sum(judged(case).loss for case in cases)
    print(f"The loss on all tries was {before:.1f}, and is {after:.1f} with {fitted}")
    if after >= before:
        print("No better costs were found.")
        return 1
    if options.write:
        path = Path(costs.__file__)
        path.write_text(rewritten(path.read_text(), fitted))
    return 0


if __name__ == "__main__":
    sys.exit(main())
