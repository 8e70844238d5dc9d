"""Unseen time proves nothing: frames that are missing from a legal try never make it a failure."""

from dataclasses import replace
from random import Random

import pytest

from engine.moves import Reason
from engine.verdict import Outcome
from tests.engine.judging.scripts import WAYS, Script, told, verdict_on
from tests.engine.solver.arenas import puzzle

TABLE = puzzle("red:C12 blue:N14 green:F12 yellow:P10", "red:J4", walls="C3S J4E J4S J1E")


def legal_try(seed):
    """Its sightings, and its number of moves."""
    way = WAYS[seed % len(WAYS)]
    script = Script(TABLE, hidden=seed % 8 >= 4, seed=seed).play(way).wait(2)
    return script.sightings, sum(len(part.split()) - 1 for part in way.split(","))


@pytest.mark.parametrize("seed", range(8))
def test_a_legal_try_with_any_stretch_of_frames_missing_is_won_or_unsure(seed):
    random, (sightings, count) = Random(seed), legal_try(seed)
    outcomes = set()
    for length in (0.1, 0.3, 0.7, 1.2, 2, 3):
        start = random.uniform(0, sightings[-1].time - 2.5)
        kept = [sighting for sighting in sightings if not start < sighting.time < start + length]
        verdict = verdict_on(TABLE, kept, count)
        assert verdict.outcome is not Outcome.FAILURE, (start, length, str(verdict.message))
        assert verdict.outcome is Outcome.UNSURE or len(verdict.moves) == count
        outcomes.add(verdict.outcome)
    assert Outcome.SUCCESS in outcomes


@pytest.mark.parametrize("seed", range(8))
def test_a_legal_try_that_is_cut_anywhere_is_won_or_unsure(seed):
    sightings, count = legal_try(seed)
    for end in Random(seed).sample(range(len(sightings)), 6):
        assert verdict_on(TABLE, sightings[:end], count).outcome is not Outcome.FAILURE, end


def test_a_fault_that_was_seen_stands_although_frames_are_missing_elsewhere():
    script = Script(TABLE).play("blue P14").skip(2).wait(1).play("green F1, red C4 P4").skip(2).wait(1)
    assert script.verdict(9).reason is Reason.THROUGH_WALL


@pytest.mark.parametrize("hidden", [False, True])
def test_five_frames_a_second_are_no_gaps(hidden):
    script = Script(TABLE, hidden=hidden, frame_rate=5)
    assert told(script.play("red C4, red J4").verdict(2).moves) == "red C4, red J4"
    assert script.verdict(2).outcome is Outcome.SUCCESS
    cheat = Script(TABLE, hidden=hidden, frame_rate=5).play("red C4, red P4")
    assert cheat.verdict(2).reason is Reason.THROUGH_WALL


@pytest.mark.parametrize("first", range(6))
def test_a_turn_that_falls_between_two_frames_is_no_carry(first):
    script = Script(TABLE, hidden=True, frame_rate=30).take("red").to("C4", "J4").leave().wait(4)
    brisk = [replace(sighting, time=sighting.time / 2.5) for sighting in script.sightings]
    assert verdict_on(TABLE, brisk[:1] + brisk[2 * first + 12 :: 15], 2).outcome is not Outcome.FAILURE


@pytest.mark.parametrize(
    ("hand_at", "seconds", "outcome"),
    [("P12", 1.2, Outcome.UNSURE), ("P12", 0.8, Outcome.SUCCESS), ("H3", 1.2, Outcome.SUCCESS)],
)
def test_a_robot_with_a_hand_at_it_may_go_away_and_back_while_frames_are_missing(hand_at, seconds, outcome):
    table = puzzle("red:C12 blue:N14 green:F14 yellow:P12", "red:J4", walls="C3S J4E J4S J1E P9S P12S")
    script = Script(table, hidden=True).play("red C4").to(hand_at).skip(seconds).leave()
    assert script.play("red J4").verdict(2).outcome is outcome
