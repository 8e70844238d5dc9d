from itertools import pairwise

import pytest

from engine.judging import Hand, Sighting
from engine.judging.evidence import Evidence
from engine.judging.paths import path_fit
from engine.judging.rests import Rests
from engine.judging.sighting import EVERYWHERE
from engine.judging.strokes import Grip, Stroke
from engine.moves import Reason
from engine.pieces import Color
from engine.verdict import Outcome
from tests.engine.judging.scripts import ROBOTS, WALLS, Script, place_of, told
from tests.engine.solver.arenas import puzzle

OVERHEAD, LOW_IN_THE_WEST = (8, 8, 1000), (-10, 4.5, 18)
at_both_rates = pytest.mark.parametrize("frame_rate", [8, 15])


def frames(places, camera=OVERHEAD):
    """Of one hand. A plain number is a place in row 5, and None a frame without the hand."""
    hands = [() if p is None else (Hand(p.real, p.imag or 4.5),) for p in places]
    sightings = [
        Sighting(n / 15, (), hand, EVERYWHERE - 1, camera) for n, hand in enumerate([hands[0], *hands])
    ]
    return [Evidence(now, before, 1 / 15, {Color.RED: (0, 0)}) for before, now in pairwise(sightings)]


def rests(evidences, seen=True):
    finder = Rests()
    return [rest for evidence in evidences for rest in finder.before(evidence) if rest.is_seen is seen]


def cost(xs, start, end, camera=OVERHEAD, variance=0.15):
    evidences = frames([xs[0]] * 3 + xs + [xs[-1]] * 2, camera)
    departure, *_, arrival = rests(evidences)
    stroke, start, end = Stroke(departure, arrival, evidences), complex(start, 4.5), complex(end, 4.5)
    start_cost, grip = stroke.start_cost(Color.RED, start, Grip(variance=variance))
    return start_cost + stroke.end_cost(start, end, grip)


def test_a_hand_rests_where_it_is_slowest_and_not_while_it_drifts():
    assert [rest.mover.place.real for rest in rests(frames([0, 2, 3, 3.4, 3.5, 3.2, 2.5, 1.5]))] == [3.5]
    assert not rests(frames([0, 2, 4, 6, 8, 10]))


def test_a_hand_that_turns_without_slowing_rests_at_the_turn():
    path = [0, 1.5, 3, 4.5, 4.5 + 6j, 4.5 + 7.5j, 4.5 + 9j]
    assert [rest.mover.place for rest in rests(frames(path))] == [4.5 + 4.5j]


def test_a_hand_may_rest_unseen_just_before_it_shows_and_just_after_it_vanishes():
    unseen = rests(frames([None, 0, 2, 4, None, None, None]), seen=False)
    assert [(rest.mover.place.real, round(rest.since * 15)) for rest in unseen] == [(0, 1), (4, 5)]


@pytest.mark.parametrize("grip", [0, 0.9])
def test_a_stroke_bears_out_the_move_of_its_own_length_wherever_the_grip_is(grip):
    xs = [x + grip for x in (2.5, 3, 4.5, 6, 6.5)]
    assert cost(xs, 2.5, 6.5) + 3 < min(cost(xs, 2.5, 5.5), cost(xs, 2.5, 7.5))


def test_a_hand_a_cell_off_its_robot_surprises_less_in_a_player_whose_hand_always_was():
    xs, grip = [3.5, 4, 5.5, 7, 7.5], Grip()
    usual = grip.seen_at(Color.BLUE, 1).seen_at(Color.BLUE, 1j).variance
    exact = grip.seen_at(Color.BLUE, 0).seen_at(Color.BLUE, 0).variance
    assert cost(xs, 2.5, 6.5, variance=usual) + 1 < cost(xs, 2.5, 6.5, variance=exact)


def test_a_stroke_that_may_be_a_hand_rising_proves_less():
    xs = [4.5, 4.7, 5, 5.3, 5.5]
    assert cost(xs, 4.5, 5.5, LOW_IN_THE_WEST) > cost(xs, 4.5, 5.5) + 1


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


@pytest.mark.parametrize(("frames_beyond", "is_excused"), [(1, True), (6, False)])
def test_a_hand_beyond_the_way_may_be_lifted_only_while_it_moves(frames_beyond, is_excused):
    evidences = frames([2.5] * 3 + [4, 6] + [7.3] * frames_beyond + [6.9] + [6.5] * 3, LOW_IN_THE_WEST)
    departure, *_, arrival = rests(evidences)
    fit = path_fit(Stroke(departure, arrival, evidences), Color.RED, (2.5 + 4.5j, 6.5 + 4.5j), False, 99)
    assert (fit.cost < 1) is is_excused


@pytest.mark.parametrize(("rest", "is_charged"), [(2.6, False), (4.5, True), (6.4, False)])
def test_a_stroke_pays_for_a_rest_between_its_ends(rest, is_charged):
    evidences = frames([2.5] * 3 + sorted([3.5, 5.5] + [rest] * 5) + [6.5] * 3)
    departure, *_, arrival = rests(evidences)
    fit = path_fit(Stroke(departure, arrival, evidences), Color.RED, (2.5 + 4.5j, 6.5 + 4.5j), False, 99)
    assert (fit.cost > 3) is is_charged


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("aside", "outcome"), [(0.4, Outcome.SUCCESS), (0.8, Outcome.UNSURE)])
def test_a_hidden_hop_that_lands_beside_its_row_is_no_success(aside, outcome, seed):
    script = Script(puzzle("red:N16 blue:C14", "red:P13", walls="P12S"), hidden=True, seed=seed)
    script.take("red").to(place_of("P16") - aside * 1j).wait(0.2).to("P13").leave()
    assert script.verdict(2).outcome is outcome


@at_both_rates
def test_a_robot_that_falls_across_a_wall_and_lies_there_has_not_gone_through_it(frame_rate):
    script = Script(puzzle(ROBOTS, "red:J4", walls=WALLS), frame_rate=frame_rate)
    script.take("red").to("C4").knock_over(0.45 - 0.8j).to("E6").wait(1.2).take("red").to("C4", "J4").leave()
    verdict = script.verdict(2)
    assert (verdict.outcome, told(verdict.moves)) == (Outcome.SUCCESS, "red C4, red J4")


def test_a_robot_that_falls_onto_its_marker_was_not_put_back():
    script = Script(puzzle(ROBOTS, "red:C16", walls="E12E E13S B13E")).take("red").to("E12", "E13", "C13")
    script.knock_over(-0.4 - 0.9j).to("H13").wait(0.9).take("red").to("C13", "C16").leave()
    assert script.verdict(4).outcome is Outcome.SUCCESS


@at_both_rates
def test_a_slow_hidden_overshoot_of_the_target_is_no_success(frame_rate):
    script = Script(puzzle(ROBOTS, "red:J4", walls=WALLS), hidden=True, frame_rate=frame_rate)
    assert script.play("red C4 K4").verdict(2).reason is Reason.THROUGH_WALL


def test_a_pause_on_the_marker_in_mid_slide_is_not_giving_up():
    table = puzzle(ROBOTS, "red:C4", walls="C3S C14S")
    script = Script(table).play("red C14, blue N16").take("red").to("C12").wait(0.8).to("C4").leave()
    assert told(script.verdict(5).moves) == "red C14, blue N16, red C4"


def test_a_robot_that_falls_one_cell_to_a_wall_and_is_stood_up_is_no_fault():
    script = Script(puzzle("red:C12 blue:N14", "red:J4", walls="C3S J4E A4E"))
    script.take("red").to("C4").knock_over(-0.9).leave(1.6).take("red").to("C4").leave()
    assert script.play("red J4").verdict(2).outcome is not Outcome.FAILURE


@pytest.mark.parametrize(("start", "seconds"), [("L3", 0.6), ("L3", 1.0), ("M3", 0.6)])
def test_a_pause_beside_the_start_is_not_taken_for_putting_the_robot_back(start, seconds):
    table = puzzle(f"red:{start} blue:N15 green:B15 yellow:P12", "red:B4", walls="P4S A4E")
    script = Script(table, hidden=True).play(f"red {start[0]}1, red P1, red P4").take("red").to("L4")
    assert script.wait(seconds).to("B4").leave().verdict(4).reason is Reason.REACHED


def test_a_last_move_that_stops_short_on_the_target_is_not_blamed_on_the_wrong_robot():
    table = puzzle("red:L3 blue:N15 green:B15 yellow:P12", "red:B4", walls="P4S")
    script = Script(table, hidden=True).play("red L1, red P1, red P4").take("red").to("L4").wait(0.6)
    verdict = script.to("B4").leave().verdict(4)
    assert verdict.reason in (Reason.STOPPED_SHORT, Reason.OVER_BID)
