from dataclasses import replace
from random import Random

import pytest

from engine.deal import random_puzzle
from engine.judging import Hand, SeenRobot, Sighting, TryJudge
from engine.moves import Attempt, Reason
from engine.notation import read_cell
from engine.pieces import Color
from engine.pushes import judge_pushes
from engine.rules import CLASSIC, OFFICIAL
from engine.verdict import Outcome
from tests.engine.judging.scripts import Script, place_of, told
from tests.engine.solver.arenas import puzzle

# Red reaches J4 by C4. It also gets there the long way, by A12, A1, J1; and by cheating, through C7 and J7.
ROBOTS = "red:C12 blue:N14 green:F12 yellow:P10"
TABLE = puzzle(ROBOTS, "red:J4", walls="C3S J4E J4S J1E")
CHEATS_TABLE = puzzle(ROBOTS, "red:J4", walls="C3S J4E J3S J7E")
RESTARTS = replace(CLASSIC, restart_allowed=True)

either_way = pytest.mark.parametrize("hidden", [False, True], ids=["in sight", "under the hand"])


def summary(verdict):
    return verdict.outcome, told(verdict.moves)


@either_way
@pytest.mark.parametrize("frame_rate", [8, 15, 60])
@pytest.mark.parametrize("moves", ["red C4 J4", "red C4, red J4"])
def test_a_legal_way_succeeds_whether_or_not_the_robot_is_let_go(moves, hidden, frame_rate):
    verdict = Script(TABLE, hidden=hidden, frame_rate=frame_rate).play(moves).verdict(2)
    assert summary(verdict) == (Outcome.SUCCESS, "red C4, red J4")


@either_way
def test_a_longer_way_is_counted_as_it_was_played(hidden):
    script = Script(TABLE, hidden=hidden).play("red A12 A1 J1 J4")
    assert summary(script.verdict(4)) == (Outcome.SUCCESS, "red A12, red A1, red J1, red J4")
    assert script.verdict(3).reason is Reason.OVER_BID


def test_only_moves_whose_ends_were_in_sight_are_marked_as_seen():
    verdict = Script(TABLE, hidden=True).play("blue P14, red C4 J4").verdict(3)
    assert [move.seen for move in verdict.moves] == [True, False, False]


@either_way
@pytest.mark.parametrize(
    ("moves", "reason", "number", "sentence"),
    [
        ("red C6", Reason.STOPPED_SHORT, 1, "Move 1: red stopped 2 cells short of the wall in the open."),
        ("red D12", Reason.STOPPED_SHORT, 1, "Move 1: red stopped 1 cell short of the robot in the open."),
        ("red C4 P4", Reason.THROUGH_WALL, 2, "Move 2: red went through the wall in the open."),
        ("red P12", Reason.THROUGH_ROBOT, 1, "Move 1: red went through another robot in the open."),
        (
            "red J4",
            Reason.NOT_STRAIGHT,
            1,
            "Move 1: red did not go in a straight line, and ended in the open.",
        ),
        ("red C4 C16", Reason.STRAIGHT_BACK, 2, "Move 2: red went straight back in the open."),
        (
            "red A12 A1, red C12",
            Reason.GAVE_UP,
            None,
            "A robot was put back on its marker, which gives up the try.",
        ),
        ("red C4", Reason.GAVE_UP, None, "The try ended before the target was reached."),
    ],
)
def test_each_fault_is_named(moves, reason, number, sentence, hidden):
    verdict = Script(TABLE, hidden=hidden).play(moves).verdict(9)
    assert (verdict.outcome, verdict.reason, verdict.fault_move) == (Outcome.FAILURE, reason, number)
    assert str(verdict.message) == sentence


@either_way
def test_a_cheat_fails_although_a_legal_way_ends_in_the_same_position(hidden):
    verdict = Script(CHEATS_TABLE, hidden=hidden).play("red C7 J7 J4").verdict(5)
    assert (verdict.reason, verdict.fault_move, verdict.fault_cell) == (
        Reason.STOPPED_SHORT,
        1,
        read_cell("C4"),
    )


def test_the_direct_shot_and_the_wrong_robot():
    direct = puzzle(ROBOTS, "red:C4", walls="C3S")
    assert Script(direct).play("red C4").verdict(3).reason is Reason.DIRECT_ARRIVAL
    for_blue = replace(TABLE, goal=TABLE.goal._replace(color=Color.BLUE))
    assert Script(for_blue).play("red C4 J4").verdict(5).reason is Reason.WRONG_ROBOT


def test_a_slide_of_one_cell_is_shown_though_its_robot_is_set_down_towards_its_start():
    script = Script(puzzle(ROBOTS, "red:J4", walls="J4S D12E")).take("red").to(place_of("D12") - 0.3)
    script.sightings = [
        replace(seen, robots=tuple(robot._replace(spread=0.2) for robot in seen.robots))
        for seen in script.leave(2).sightings
    ]
    assert [told(showing.moves) for showing in script.showings()] == ["red D12"]


def test_the_rules_decide_about_going_straight_back():
    script = Script(TABLE).play("red C16 C4 J4")
    assert script.verdict(3, OFFICIAL).outcome is Outcome.SUCCESS
    assert script.verdict(3, CLASSIC).reason is Reason.STRAIGHT_BACK


@either_way
def test_a_turn_on_a_barrier_is_no_stop_and_ignoring_it_is_a_fault(hidden):
    table = puzzle(ROBOTS, "red:P4", barriers="C4/blue")
    verdict = Script(table, hidden=hidden).play("blue N16, red C16, blue P16, red C4 P4").verdict(4)
    assert summary(verdict) == (Outcome.SUCCESS, "blue N16, red C16, blue P16, red P4")
    verdict = Script(table, hidden=hidden).play("red C1").verdict(4)
    assert str(verdict.message) == "Move 1: red went through the barrier in the open."


FUMBLES = {
    "pause": lambda script: script.take("red").to("C8").wait(3).to("C4", "J4"),
    "taken back": lambda script: script.take("red").to("C8", "C12", "C4", "J4"),
    "nudge": lambda script: (
        script.take("blue").to(place_of("N14") + 0.4, "N14").leave().take("red").to("C4", "J4")
    ),
    "off centre": lambda script: script.take("red").to(place_of("C4") + 0.35j).leave().take("red").to("J4"),
    "hovering": lambda script: script.take("red").to("C4").take("green").wait(1).take("red").to("J4"),
}


@either_way
@pytest.mark.parametrize("fumble", FUMBLES)
def test_fumbling_is_neither_a_move_nor_a_fault(fumble, hidden):
    verdict = FUMBLES[fumble](Script(TABLE, hidden=hidden)).leave().verdict(2)
    assert summary(verdict) == (Outcome.SUCCESS, "red C4, red J4")


@either_way
def test_a_slide_that_is_let_go_may_be_finished_until_another_robot_is_played(hidden):
    resumed = Script(TABLE, hidden=hidden).play("red C8").wait(4).play("red C4 J4")
    assert summary(resumed.verdict(2)) == (Outcome.SUCCESS, "red C4, red J4")
    too_late = Script(TABLE, hidden=hidden).play("red C8, blue P14, red C4 J4")
    assert too_late.verdict(5).reason is Reason.STOPPED_SHORT


def test_a_robot_that_is_knocked_over_and_stood_up_again_has_not_moved():
    script = Script(TABLE).play("red C4")
    script.places[Color.RED] += 0.95j
    verdict = script.wait(0.6).take("red").to("C4", "J4").leave().verdict(2)
    assert summary(verdict) == (Outcome.SUCCESS, "red C4, red J4")


def test_a_marker_that_is_dragged_part_of_the_way_is_not_the_robot():
    script = Script(TABLE, hidden=True).take("red").to("C9")
    script.markers[Color.RED] = place_of("C9")
    assert summary(script.to("C4").wait(1).to("J4").leave().verdict(2)) == (Outcome.SUCCESS, "red C4, red J4")


def test_another_players_pointing_hand_moves_nothing():
    script = Script(TABLE, hidden=True)
    script.extra_hands.append(place_of("N13"))
    script.play("red C4 J4").extra_hands.clear()
    assert summary(script.wait(1).verdict(2)) == (Outcome.SUCCESS, "red C4, red J4")


@either_way
def test_putting_the_robots_back_restarts_the_try_if_the_table_allows_it(hidden):
    script = Script(TABLE, hidden=hidden).play("blue P14 P16, red A12 A1, red C12, blue N14, red C4 J4")
    assert summary(script.verdict(4, RESTARTS)) == (Outcome.SUCCESS, "red C4, red J4")
    assert script.verdict(9).reason is Reason.GAVE_UP
    half_back = Script(TABLE, hidden=hidden).play("blue P14 P16, red A12 A1, red C12, red C4 J4")
    assert half_back.verdict(9, RESTARTS).reason is Reason.GAVE_UP


def test_one_move_that_no_frame_shows_is_filled_in():
    verdict = Script(TABLE).skip(2, red="C4").wait(1).play("red J4").verdict(2)
    assert summary(verdict) == (Outcome.SUCCESS, "red C4, red J4")


def test_a_move_that_no_frame_shows_is_not_marked_as_seen():
    verdict = Script(TABLE).skip(2, red="C4").wait(1).play("red J4").verdict(2)
    assert [move.seen for move in verdict.moves] == [False, True]


@pytest.mark.parametrize("bid", [2, 6])
def test_two_moves_without_the_hand_at_the_turn_are_unsure(bid):
    assert Script(TABLE).skip(3, red="J4").wait(2).verdict(bid).outcome is Outcome.UNSURE
    assert Script(TABLE, hidden=True).play("red C4 J4").without_hands().verdict(bid).outcome is Outcome.UNSURE


def test_a_robot_that_is_followed_needs_no_hand():
    assert Script(TABLE).play("red C4 J4").without_hands().verdict(2).outcome is Outcome.SUCCESS


def test_what_could_not_be_seen_is_never_called_illegal_and_does_not_leave_the_judge_stuck():
    script = Script(TABLE).skip(20, blue="L7", green="H2").wait(3).play("red C4")
    (showing,) = script.showings()
    assert showing.verdict is None or showing.verdict.outcome is Outcome.UNSURE
    assert told(showing.moves).endswith("red C4")
    assert script.play("red J4").verdict(None).outcome is Outcome.UNSURE


def test_a_verdict_that_hangs_on_a_hidden_robot_is_unsure():
    verdict = Script(TABLE, hidden=True).take("red").to("C4", "J4").wait(2).verdict(2)
    assert (verdict.outcome, verdict.reason) == (Outcome.UNSURE, Reason.NOT_SEEN)


def test_a_robot_that_vanishes_makes_the_verdict_unsure_without_keeping_the_table_waiting():
    script = Script(TABLE).play("blue P14")
    script.unseen.add(Color.BLUE)
    script.wait(6)
    verdict = script.play("red C4 J4").wait(2).showings()[0].verdict
    assert str(verdict.message) == "The camera could not see where blue ended up."


def test_an_hour_of_waiting_changes_nothing():
    script = Script(TABLE).play("red C4")
    still = script.sightings[-1]
    script.sightings += [replace(still, time=still.time + n / 8) for n in range(1, 8 * 3600)]
    script.time = script.sightings[-1].time + 0.1
    assert summary(script.play("red J4").verdict(2)) == (Outcome.SUCCESS, "red C4, red J4")


@pytest.mark.parametrize("seed", range(6))
def test_random_legal_play_is_judged_as_if_it_had_been_typed(seed):
    random = Random(seed)
    table = random_puzzle(random, diagonals=False)
    script, attempt, pushes = (
        Script(table, hidden=bool(seed % 2), seed=seed),
        Attempt.begin(table, CLASSIC),
        [],
    )
    while len(pushes) < 4 and not attempt.reached:
        made = random.choice(list(attempt.legal_slides()))
        script.take(made.robot).to(made.end).leave(0.3)
        attempt = attempt.after(made)
        pushes.append((made.robot, made.direction))
    typed = judge_pushes(table, CLASSIC, 6, pushes)
    verdict = script.wait(0.5).verdict(6)
    assert (verdict.reason, told(verdict.moves)) == (typed.reason, told(typed.moves))


@pytest.mark.parametrize("seed", range(4))
def test_nonsense_never_wins_or_breaks_the_judge(seed):
    random = Random(seed)
    judge, time = TryJudge(TABLE, RESTARTS if seed % 2 else CLASSIC, None), 0.0

    def place():
        return random.uniform(-3, 19), random.uniform(-3, 19)

    for _ in range(80):
        time += random.choice([-1, 0, 0.07, 0.07, 0.07, 0.07, 0.5])
        seen_robots = tuple(
            SeenRobot(random.choice(list(Color)), *place(), random.random()) for _ in range(4)
        )
        hands = tuple(Hand(*place()) for _ in range(random.randrange(3)))
        judge.see(Sighting(time, seen_robots, hands, random.getrandbits(256), (8, 8, 20)))
    judge.finish()
    assert judge.verdict().outcome is not Outcome.SUCCESS


def test_a_whole_recording_without_a_move_is_not_said_to_break_off():
    verdict = Script(TABLE).to("H12").leave().verdict(3)
    assert (verdict.outcome, str(verdict.message)) == (Outcome.UNSURE, "The camera saw no move.")
