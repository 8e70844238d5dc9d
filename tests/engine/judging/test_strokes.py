from itertools import pairwise

import pytest

from engine.judging import Hand, Sighting
from engine.judging.evidence import Evidence
from engine.judging.strokes import Rests, Stroke
from engine.moves import Reason
from engine.verdict import Outcome
from tests.engine.judging.scripts import Script, told
from tests.engine.solver.arenas import puzzle

ROBOTS = "red:C12 blue:N14 green:F14 yellow:P10"
WALLS = "C3S J4E J4S J1E"
OVERHEAD, LOW_IN_THE_WEST = (8, 8, 1000), (-10, 4.5, 18)
at_both_rates = pytest.mark.parametrize("frame_rate", [8, 15])


def frames(xs, camera=OVERHEAD):
    """Of a hand that goes along row 5."""
    sightings = [Sighting(n / 15, hands=(Hand(x, 4.5),), camera=camera) for n, x in enumerate(xs)]
    rests, evidences = Rests(), [Evidence(now, before, 1 / 15, {}) for before, now in pairwise(sightings)]
    for evidence in evidences:
        rests.add_to(evidence)
    return evidences


def worth(xs, start, end, camera=OVERHEAD):
    evidences = frames([xs[0]] * 3 + xs + [xs[-1]] * 2, camera)
    return Stroke.begin(complex(start, 4.5), 0, evidences[3]).worth(complex(end, 4.5), evidences[-1])


def test_a_hand_rests_where_it_is_slowest_and_not_while_it_drifts():
    evidences = frames([0, 2, 3, 3.4, 3.5, 3.2, 2.5, 1.5])
    assert [rest.place.real for evidence in evidences for rest in evidence.rests] == [3.5]
    assert not any(evidence.rests for evidence in frames([0, 1, 2, 3, 4, 5]))


@pytest.mark.parametrize("grip", [0, 0.9])
def test_a_stroke_bears_out_the_move_of_its_own_length_wherever_the_grip_is(grip):
    xs = [x + grip for x in (2.5, 3, 4.5, 6, 6.5)]
    assert worth(xs, 2.5, 6.5) > 4
    assert max(worth(xs, 2.5, 5.5), worth(xs, 3.5, 6.5)) < 1


def test_a_stroke_that_may_be_a_hand_rising_proves_less():
    xs = [4.5, 4.7, 5, 5.3, 5.5]
    assert worth(xs, 4.5, 5.5, LOW_IN_THE_WEST) < worth(xs, 4.5, 5.5) - 1


@at_both_rates
def test_a_hidden_slide_of_one_cell_is_counted(frame_rate):
    table = puzzle(ROBOTS, "red:J4", walls="D12E D3S J4E")
    verdict = Script(table, hidden=True, frame_rate=frame_rate).play("red D12 D4 J4").verdict(3)
    assert (verdict.outcome, told(verdict.moves)) == (Outcome.SUCCESS, "red D12, red D4, red J4")


@at_both_rates
def test_a_hidden_slide_of_one_cell_and_straight_back_is_left_to_the_table(frame_rate):
    table = puzzle(ROBOTS.replace("C12", "C11"), "red:J4", walls=f"{WALLS} C12S")
    verdict = Script(table, hidden=True, frame_rate=frame_rate).play("red C12 C4 J4").verdict(4)
    assert verdict.reason is Reason.NOT_SEEN


@at_both_rates
def test_a_robot_that_falls_across_a_wall_and_lies_there_has_not_gone_through_it(frame_rate):
    script = Script(puzzle(ROBOTS, "red:J4", walls=WALLS), frame_rate=frame_rate)
    script.take("red").to("C4").knock_over(0.45 - 0.8j).to("E6").wait(1.2).take("red").to("C4", "J4").leave()
    verdict = script.verdict(2)
    assert (verdict.outcome, told(verdict.moves)) == (Outcome.SUCCESS, "red C4, red J4")


@at_both_rates
def test_a_slow_hidden_overshoot_of_the_target_is_no_success(frame_rate):
    script = Script(puzzle(ROBOTS, "red:J4", walls=WALLS), hidden=True, frame_rate=frame_rate)
    assert script.play("red C4 K4").verdict(2).reason is Reason.THROUGH_WALL


def test_a_pause_on_the_marker_in_mid_slide_is_not_giving_up():
    table = puzzle(ROBOTS, "red:C4", walls="C3S C14S")
    script = Script(table).play("red C14, blue N16").take("red").to("C12").wait(0.8).to("C4").leave()
    assert told(script.verdict(5).moves) == "red C14, blue N16, red C4"
