"""Tries of which a head hides a part. What it hid fails no legal try, and is not taken on trust."""

from random import Random

import pytest

from engine.verdict import Outcome
from tests.engine.judging.scripts import ROBOTS, TABLE, WALLS, WAYS, Script
from tests.engine.solver.arenas import puzzle


@pytest.mark.parametrize("seed", range(16))
def test_a_head_anywhere_fails_no_legal_try(seed):
    random, way = Random(seed), WAYS[seed % len(WAYS)]
    cells = [word for part in way.split(",") for word in part.split()[1:]]
    script = Script(TABLE, hidden=seed % 8 >= 4, seed=seed).play(way)
    script.under_head(random.choice(cells), random.uniform(1.5, 4.5))
    assert script.wait(1).verdict(len(cells)).outcome is not Outcome.FAILURE


@pytest.mark.parametrize(("walls", "outcome"), [("C14S", Outcome.UNSURE), ("C12S", Outcome.SUCCESS)])
def test_a_slide_out_from_under_a_head_is_unsure_if_there_was_room_to_go_the_other_way_first(walls, outcome):
    table = puzzle(ROBOTS.replace("F14", "K14"), "red:J4", walls=f"{WALLS} {walls}")
    script = Script(table, hidden=True).take("red").wait(1).to("C4", "J4").leave()
    assert script.under_head("C13", 3.5).wait(1).verdict(4).outcome is outcome


@pytest.mark.parametrize(
    ("walls", "way", "outcome"), [("C13S", "C13 C4", Outcome.UNSURE), ("C12S", "C4", Outcome.SUCCESS)]
)
def test_a_slide_is_unsure_if_a_head_hid_it_for_long_and_there_was_room_to_go_back(walls, way, outcome):
    table = puzzle(ROBOTS.replace("F14", "K14"), "red:J4", walls=f"{WALLS} {walls}")
    script = Script(table, hidden=True).take("red")
    since = script.time
    script.wait(1).to(*way.split()).under_head("C10", 4, since)
    assert script.to("J4").leave().verdict(4).outcome is outcome


@pytest.mark.parametrize(
    ("head", "walls", "seconds", "pause"), [("C13", "C14S", 1, 0.5), ("N13", "N11S N14S", 3, 5)]
)
def test_a_head_before_the_try_casts_no_doubt_once_the_robots_show_on_their_starts(
    head, walls, seconds, pause
):
    table = puzzle(ROBOTS, "red:J4", walls=f"{WALLS} {walls}")
    script = Script(table, hidden=True).wait(seconds).under_head(head, 3)
    script.extra_hands.append(-2 + 4j)  # The board is never left alone.
    assert script.wait(pause).play("red C4 J4").verdict(2).outcome is Outcome.SUCCESS


def test_a_win_waits_for_a_robot_that_a_hidden_hand_could_reach():
    script = Script(TABLE, hidden=True).play("blue P14, red C4 J4").wait(1)
    assert not any(showing.verdict for showing in script.under_head("N14", 4).showings())
    verdict = script.wait(1).verdict(3)
    assert (verdict.outcome, len(verdict.moves)) == (Outcome.SUCCESS, 3)


@pytest.mark.parametrize(("is_hidden", "outcome"), [(False, Outcome.FAILURE), (True, Outcome.UNSURE)])
def test_a_short_stop_is_unsure_if_the_hand_was_then_hidden_at_the_robot(is_hidden, outcome):
    script = Script(TABLE, hidden=True).take("red").to("C8")
    since = script.time
    script.wait(1.5).under_head("C8", 3 * is_hidden, since)
    assert script.leave().play("blue P14").verdict(5).outcome is outcome


@pytest.mark.parametrize("radius", [3.0, 3.3, 3.6, 3.9])
def test_a_robot_that_goes_under_a_head_and_comes_out_on_the_same_cell_has_not_stopped_there(radius):
    table = puzzle("red:J5 blue:N14 green:F14", "red:M10", walls="C1E C10S M10E")
    script = Script(table).play("blue P14, red A5 A1 C1 C10 M10").under_head("A2", radius)
    assert script.verdict(6).outcome is not Outcome.FAILURE


@pytest.mark.parametrize("radius", [1.8, 3])
def test_a_hidden_way_round_three_sides_is_not_taken_for_one_slide_to_go_straight_back_on(radius):
    table = puzzle("red:C9 blue:N14 green:F14", "red:C15", walls="A6S C6S C7E C15S")
    script = Script(table).play("blue P14, red A9 A7 C7").under_head("A8", radius)
    assert script.wait(0.5).play("red C15").verdict(5).outcome is Outcome.UNSURE


def test_a_robot_that_slides_home_after_a_badly_seen_move_has_not_been_put_back():
    table = puzzle(ROBOTS, "red:J4", walls=f"{WALLS} C11S M16E")
    script = Script(table, hidden=True).play("yellow P16, red C16, blue P14 N14, red C12 A12 A1 J1 J4")
    assert script.under_head("P16", 4.5).wait(1).verdict(9).outcome is Outcome.UNSURE


def test_a_move_that_was_not_seen_to_end_is_not_spent():
    script = Script(TABLE, hidden=True).take("red").to("C4").wait(0.3).to("J4")
    seen = script.leave().showings()[0]
    assert (seen.spent, script.under_head("C4", 2.5).showings()[0].spent) == (1, 0)


def test_a_robot_that_passes_its_start_again_may_have_left_it_long_before():
    table = puzzle("red:P6 blue:J2 green:A14", "blue:J4", walls="J4S K6E")
    script = Script(table, hidden=True).play("blue J1, red L6").under_head("J1", 4.5)
    script.hidden = False
    script.take("blue").to("J4").leave()
    assert script.verdict(3).outcome is not Outcome.FAILURE


def test_a_slide_that_follows_a_wholly_hidden_move_of_its_robot_is_no_direct_shot():
    table = puzzle("red:P6 blue:J2 green:A14", "blue:J4", walls="J4S K6E")
    script = Script(table, hidden=True).play("blue J1, red L6").under_head("J1", 4.5)
    assert script.take("blue").to("J2", "J4").leave().verdict(3).outcome is Outcome.UNSURE


@pytest.mark.parametrize(("wall", "back"), [("C11S", "C12 A12"), ("C7S", "C8 A8")])
@pytest.mark.parametrize(
    ("opening", "outcome"),
    [("yellow P16, red C16, yellow P10", Outcome.UNSURE), ("red C16", Outcome.FAILURE)],
)
def test_going_back_or_home_is_unsure_after_a_hand_vanished_at_a_hidden_robot(wall, back, opening, outcome):
    table = puzzle(ROBOTS, "red:J4", walls=f"{WALLS} P9S {wall}")
    script = Script(table, hidden=True).play(f"{opening}, red {back} A1 J1 J4")
    assert script.under_head("P13", 4.5).wait(1).verdict(9).outcome is outcome


@pytest.mark.parametrize(("is_seen_between", "outcome"), [(False, Outcome.UNSURE), (True, Outcome.FAILURE)])
def test_a_hand_that_vanished_before_the_board_lay_still_does_not_excuse_a_direct_shot(
    is_seen_between, outcome
):
    table = puzzle("red:P6 blue:J2 green:A14", "blue:J4", walls="J4S")
    script = Script(table, hidden=True).take("blue").wait(1).leave().under_head("J1", 4.5)
    assert script.wait(3 * is_seen_between).play("blue J4").verdict(30).outcome is outcome
