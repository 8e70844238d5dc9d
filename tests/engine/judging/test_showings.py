"""How a round's sightings are cut into showings."""

import pytest

from engine.judging import ShowingJudge
from engine.judging.sides import agreed_side
from engine.moves import Reason
from engine.pieces import Color
from engine.rules import CLASSIC, OFFICIAL
from engine.showings import End, is_tidying, verdict_for
from engine.verdict import Outcome
from tests.engine.judging.scripts import Script, place_of, told, verdict_on
from tests.engine.solver.arenas import puzzle

ROBOTS = "red:C12 blue:N14 green:F12 yellow:P10"
TABLE = puzzle(ROBOTS, "red:J4", walls="C3S J4E J4S J1E")
WON = ("red C4, red J4", Reason.REACHED, End.TARGET)

either_way = pytest.mark.parametrize("hidden", [False, True], ids=["in sight", "under the hand"])


def summaries(script, rules=CLASSIC):
    return [(told(s.moves), s.verdict and s.verdict.reason, s.end) for s in script.showings(rules)]


@either_way
def test_a_fiddle_that_is_put_back_is_a_showing_of_its_own(hidden):
    script = Script(TABLE, hidden=hidden).play("red A12 A1, blue P14, red C12, blue N14").wait(5)
    assert summaries(script.play("red C4 J4")) == [
        ("red A12, red A1, blue P14", Reason.GAVE_UP, End.PUT_BACK),
        WON,
    ]


def test_a_restart_needs_no_pause_and_no_letting_go():
    script = Script(TABLE).play("red A12 A1, red C12 C4 J4")
    assert summaries(script) == [("red A12, red A1", Reason.GAVE_UP, End.PUT_BACK), WON]


def test_each_showing_has_the_side_of_the_arm_that_made_its_moves_and_their_times():
    script = Script(TABLE, hidden=True).take("blue")
    begun = script.time
    moved = script.to("N16").time
    script.side = 270.0
    script.leave().take("blue").to("N14").take("red").to("C4", "J4").leave()
    first, second = script.showings()
    assert (first.side, second.side) == (180, 270)
    assert (first.begun_at, first.moved_at) == pytest.approx((begun, moved), abs=0.3)
    assert first.moved_at < first.ended_at < second.begun_at < second.moved_at < second.ended_at


@pytest.mark.parametrize(
    ("sides", "side"),
    [
        ([355, 5, 0, 0, 170], 0),
        ([10, 12, 200, 202], None),
        ([85, 133, 85, 133], 109),
        ([90], None),
        ([], None),
    ],
)
def test_a_side_needs_measurements_that_agree(sides, side):
    assert agreed_side(sides) == side


def test_legal_slides_that_take_the_robots_home_again_are_no_moves():
    table = puzzle(ROBOTS, "red:J4", walls="C3S J4E C12S M14E")
    script = Script(table).play("red C4, blue P14, red C12, blue N14")
    assert summaries(script, OFFICIAL) == [("red C4, blue P14", Reason.GAVE_UP, End.PUT_BACK)]


def test_a_loop_through_the_start_is_part_of_the_way():
    table = puzzle(ROBOTS, "red:J4", walls="E14S B14E C11S")
    script = Script(table).play("red E12 E14 C14 C12 A12")
    assert summaries(script) == [("red E12, red E14, red C14, red C12, red A12", None, None)]


def test_a_loop_that_ends_on_the_start_and_is_left_there_is_giving_up():
    table = puzzle(ROBOTS, "red:J4", walls="E14S B14E C11S")
    script = Script(table).play("red E12 E14 C14 C12").wait(5)
    assert summaries(script) == [("red E12, red E14, red C14", Reason.GAVE_UP, End.PUT_BACK)]


TIDYING = {
    "pointing": lambda script: script.to("C12", "C4", "J4", "N14", "P14"),
    "straightening": lambda script: script.take("red").to(place_of("C12") + 0.3, "C12"),
    "stood aside": lambda script: script.play("red D13").wait(2).take("red").to("C12"),
    "stood far aside": lambda script: script.play("red H15").wait(2).take("red").to("C12"),
}


@either_way
@pytest.mark.parametrize("tidying", TIDYING)
def test_tidying_is_no_try(tidying, hidden):
    script = TIDYING[tidying](Script(TABLE, hidden=hidden)).leave(2)
    assert all(s.end is End.PUT_BACK and is_tidying(s, TABLE) for s in script.showings())
    assert script.showings() == [] or "aside" in tidying
    assert told(script.play("red C4 J4").verdict(2).moves) == WON[0]


@either_way
@pytest.mark.parametrize("shoved_to", ["F13", "G13"])
def test_a_robot_that_is_shoved_and_put_right_has_not_moved(shoved_to, hidden):
    script = Script(TABLE, hidden=hidden).take("red").to("C4")
    script.places[Color.GREEN] = place_of(shoved_to)
    script.leave(2).play("green F12, red J4")
    assert summaries(script) == [WON]


@either_way
def test_a_neighbour_that_is_slid_one_cell_and_straight_back_is_no_shove(hidden):
    table = puzzle("red:C12 green:B4 yellow:P10", "red:J4", walls="C3S J4E")
    script = Script(table, hidden=hidden).play("red C4, green A4, green B4, red J4")
    assert script.verdict(4).outcome is not Outcome.SUCCESS


@either_way
def test_a_pause_on_the_robot_s_own_start_is_no_putting_back(hidden):
    table = puzzle(ROBOTS, "red:J4", walls="C3S J4E J4S J1E")
    script = Script(table, hidden=hidden).play("red C16, blue P14").take("red").to("C12").wait(1)
    assert script.to("C4", "J4").leave().verdict(4).outcome is Outcome.SUCCESS


def test_nothing_is_reported_after_the_target_until_all_robots_have_been_back():
    script = Script(TABLE).play("red C4 J4, blue P14, red C12")
    assert summaries(script) == [WON]
    assert summaries(script.play("blue N14, red C4 J4")) == [WON, WON]


def test_robots_that_are_away_at_first_are_no_showing():
    script = Script(TABLE).play("blue P14")
    script.sightings.clear()
    assert summaries(script.wait(0.5).play("blue N14, red C4 J4")) == [WON]


def test_moves_are_announced_while_the_hand_keeps_hold_and_the_verdict_follows_within_a_second():
    script = Script(TABLE).take("red").to("C4").wait(0.5)
    assert summaries(script) == [("red C4", None, None)]
    assert summaries(script.to("J4").wait(0.8)) == [WON]


def test_a_robot_that_is_held_in_mid_slide_is_not_yet_counted():
    script = Script(TABLE).play("blue P14").take("red").to("C8").wait(2)
    assert summaries(script) == [("blue P14", None, None)]
    assert summaries(script.leave()) == [("blue P14, red C8", None, None)]


def test_a_verdict_stays_and_counting_goes_on_after_a_fault():
    reports = Script(TABLE).play("red C6, blue P14, blue P16").reports()
    assert {told(showing.verdict.moves) for showing in reports if showing.verdict} == {"red C6"}
    assert told(reports[-1].moves) == "red C6, blue P14, blue P16"


def test_a_bid_is_lost_as_soon_as_its_moves_are_spent():
    (showing,) = Script(TABLE).play("red A12 A1").showings()
    assert verdict_for(showing, TABLE, 2).reason is Reason.OVER_BID
    assert verdict_for(showing, TABLE, 3) is None


@pytest.mark.parametrize(("broken_off", "outcome"), [(False, Outcome.FAILURE), (True, Outcome.UNSURE)])
def test_a_showing_that_is_cut_was_given_up_unless_the_frames_broke_off(broken_off, outcome):
    judge = ShowingJudge(TABLE, CLASSIC, "test")
    for sighting in Script(TABLE).play("red C4").wait(2).sightings:
        judge.see(sighting)
    (showing,) = judge.finish(broken_off=broken_off)
    assert (showing.id, showing.end, showing.verdict.outcome) == ("test-1", End.CUT, outcome)
    assert judge.finish() == ()


@either_way
@pytest.mark.parametrize("since", [0, 1])
def test_a_recording_may_begin_in_the_showing_before(hidden, since):
    script = Script(TABLE, hidden=hidden).play("red A12 A1, red C12 C4 J4")
    begun_at = script.showings()[1].begun_at
    sightings = [sighting for sighting in script.sightings if sighting.time > since * (begun_at - 1)]
    assert told(verdict_on(TABLE, sightings, 2, since=begun_at).moves) == WON[0]
