import math
from dataclasses import replace

import pytest

from engine.judging import Hand, SeenRobot, ShowingJudge, Sighting, cell_bits
from engine.judging.assessment import Assessment
from engine.judging.evidence import Evidence
from engine.judging.fewest_moves import fewest_slides, filled_in
from engine.judging.history import History
from engine.judging.hypothesis import Hypothesis, Observation
from engine.judging.story import Story
from engine.judging.sure_stops import sure_stops
from engine.judging.visibility import Visibility
from engine.judging.ways import ways_to
from engine.moves import Reason
from engine.notation import read_cell
from engine.pieces import Color
from engine.rules import CLASSIC
from engine.verdict import Outcome
from tests.engine.judging.scripts import GRIP, ROBOTS, TABLE, WALLS, Script, place_of, told
from tests.engine.solver.arenas import puzzle


def history_of(table, sights):
    history = History(table.robots)
    for time, robot, cell in sights:
        seen = Sighting(time, (SeenRobot(robot, place_of(cell).real, place_of(cell).imag),))
        history.see(Evidence(seen, seen, 0.1, table.robots))
    return history


def test_a_cheat_of_one_cell_under_the_hand_is_no_success():
    table = puzzle(ROBOTS, "red:J4", walls=f"{WALLS} D3S")
    assert Script(table, hidden=True).play("red D12 D4 J4").verdict(4).outcome is not Outcome.SUCCESS


@pytest.mark.parametrize("wall", ["C12E", "D12E"])
def test_a_hand_that_first_rests_beside_a_hidden_robot_has_not_slid_it(wall):
    table = puzzle(ROBOTS, "red:J4", walls=f"{WALLS} {wall}")
    verdict = Script(table, hidden=True).to("B12").wait(0.2).play("red C4 J4").verdict(4)
    assert (verdict.outcome, told(verdict.moves)) == (Outcome.SUCCESS, "red C4, red J4")


def test_a_hand_that_darts_over_a_robot_has_had_no_time_to_slide_it():
    def lead_over_straight_back(last_in_sight):
        script = Script(puzzle(ROBOTS, "red:J4", walls=f"{WALLS} C13S"), hidden=True).take("red")
        last = next(n for n, seen in enumerate(script.sightings) if seen.covers(read_cell("C12")))
        hand = place_of("C13") + GRIP
        under = replace(script.sightings[-1], hands=(Hand(hand.real, hand.imag),))
        script.sightings[1:last] = [
            replace(script.sightings[0] if last_in_sight else replace(under, hands=()), time=seen.time)
            for seen in script.sightings[1:last]
        ]
        script.sightings[last:] = [replace(under, time=s.time) for s in script.sightings[last:][:2]]
        script.time = script.sightings[-1].time + 1 / 15
        judge = ShowingJudge(script.puzzle, CLASSIC, "test")
        for sighting in script.to("C4", "J4").leave().sightings:
            judge.see(sighting)
        ruled = (rival for rival in judge.hypotheses if rival.story.ruling)
        return next((r.cost for r in ruled if r.story.ruling.reason is Reason.STRAIGHT_BACK), math.inf)

    assert lead_over_straight_back(last_in_sight=True) > lead_over_straight_back(last_in_sight=False) + 2


def with_marker_for_hidden_robot(sighting):
    if any(seen_robot.robot is Color.RED for seen_robot in sighting.robots) or sighting.covers(
        read_cell("C12")
    ):
        return sighting
    home = place_of("C12")
    marker = SeenRobot(Color.RED, home.real, home.imag, 1.0, 0.25)
    return replace(sighting, robots=(*sighting.robots, marker))


@pytest.mark.parametrize("frame_rate", [8, 15])
def test_a_marker_that_no_hand_came_near_is_not_the_robot_put_back(frame_rate):
    script = Script(TABLE, hidden=True, frame_rate=frame_rate).play("red A12 A1, red J1").take("red")
    script.wait(1).to("J4").leave()
    last_seen_far = max(
        n
        for n, sighting in enumerate(script.sightings)
        if any(g.robot is Color.RED and g.y < 1 for g in sighting.robots)
    )
    script.sightings[last_seen_far:] = map(with_marker_for_hidden_robot, script.sightings[last_seen_far:])
    verdict = script.verdict(4)
    assert (verdict.outcome, told(verdict.moves)) == (Outcome.SUCCESS, "red A12, red A1, red J1, red J4")


@pytest.mark.parametrize(("hidden", "outcome"), [(["P1"], Outcome.FAILURE), (["E10", "H6"], Outcome.UNSURE)])
def test_a_carry_is_a_fault_only_if_the_hand_was_seen_on_the_way(hidden, outcome):
    script = Script(TABLE, hidden=True).take("red").wait(4).to("J4").leave()
    assert script.without_hands(*hidden).verdict(4).outcome is outcome


@pytest.mark.parametrize(("bid", "outcome"), [(4, Outcome.FAILURE), (30, Outcome.UNSURE)])
def test_an_unseen_way_fails_only_if_no_legal_one_is_as_short_as_the_bid(bid, outcome):
    script = Script(puzzle(ROBOTS, "red:J4", walls="J4E J4S"), hidden=True)
    verdict = script.take("red").wait(4).to("J4").leave().without_hands().verdict(bid)
    assert verdict.outcome is outcome
    assert ("no legal way that short" in str(verdict.message)) == (outcome is Outcome.FAILURE)


def test_a_robot_that_is_carried_off_after_an_unseen_win_does_not_count_against_the_bid():
    script = Script(TABLE).wait(0.3).take("red")
    script.unseen.add(Color.RED)
    script.to("C4", "J4").leave(0).without_hands().unseen.clear()
    assert script.wait(0.2).play("blue K11").verdict(2).outcome is Outcome.UNSURE


@pytest.mark.parametrize(
    ("radius", "seconds", "outcome"),
    [(3, 1.2, Outcome.UNSURE), (3, 0.8, Outcome.SUCCESS), (1, 1.5, Outcome.SUCCESS)],
)
def test_a_robot_under_a_head_may_go_away_and_back_if_given_time_and_room(radius, seconds, outcome):
    table = puzzle(ROBOTS.replace("P10", "P12"), "red:J4", walls=f"{WALLS} P9S P12S")
    script = Script(table, hidden=True).wait(seconds).under_head("P12", radius).wait(0.2)
    assert script.play("red C4 J4").verdict(2).outcome is outcome


@pytest.mark.parametrize(("is_watched", "outcome"), [(True, Outcome.FAILURE), (False, Outcome.UNSURE)])
def test_a_fault_that_only_the_hand_shows_needs_the_robot_to_be_followed_from_there(is_watched, outcome):
    story = (
        Story.begin(TABLE, CLASSIC).carried(Color.RED, read_cell("F9")).carried(Color.RED, read_cell("F1"))
    )
    observations = Observation(1, 2, is_watched=True, fits_hand=True), Observation(3, 4, is_watched)
    only = Hypothesis(0.0, story, observations)
    assert Assessment([only], History(TABLE.robots)).verdict().outcome is outcome


@pytest.mark.parametrize(("shows_again", "outcome"), [(False, Outcome.FAILURE), (True, Outcome.UNSURE)])
def test_a_robot_that_shows_on_its_start_again_was_not_carried(shows_again, outcome):
    cells = ["C12", "H7", "C12" if shows_again else "H7"]
    history = history_of(TABLE, [(time, Color.RED, cell) for time, cell in enumerate(cells)])
    story = Story.begin(TABLE, CLASSIC).carried(Color.RED, read_cell("H7"))
    only = Hypothesis(0.0, story, (Observation(0, 1, is_watched=True),))
    assert Assessment([only], history).verdict().outcome is outcome


@pytest.mark.parametrize("frames_without", [0, 2, 4, 6])
def test_a_dragged_marker_that_passes_for_its_hidden_robot_makes_no_carry(frames_without):
    table = puzzle("red:C1 blue:N14", "red:M13", walls="C15S A12S M13E")
    script = Script(table, hidden=True).take("red").to("C15", "A15", "A13")
    since = len(script.sightings) + 2
    sightings = script.to("M13").wait(0.4).leave().sightings
    shown = (n for n, seen in enumerate(sightings) if Color.RED in [robot.robot for robot in seen.robots])
    marker = SeenRobot(Color.RED, place_of("C15").real, place_of("C15").imag)
    for n in range(since, next(n for n in shown if n >= since) - frames_without):
        sightings[n] = replace(sightings[n], robots=(*sightings[n].robots, marker))
    assert script.verdict(4).outcome is not Outcome.FAILURE


@pytest.mark.parametrize(("seen_at", "outcome", "spent"), [(7, Outcome.SUCCESS, 3), (4.5, Outcome.UNSURE, 2)])
def test_a_robot_that_is_on_a_cell_before_another_left_it_puts_the_count_in_doubt(seen_at, outcome, spent):
    table = puzzle("red:C12 blue:J4", "red:J4", walls="C3S J4E")
    story = Story.begin(table, CLASSIC)
    for robot, cell in (Color.RED, "C4"), (Color.RED, "I4"), (Color.BLUE, "J1"), (Color.RED, "J4"):
        story = filled_in(story, fewest_slides(story, robot, read_cell(cell), 1))
    sights = [(2, Color.RED, "C4"), (4, Color.RED, "I4"), (6, Color.BLUE, "J1"), (seen_at, Color.RED, "J4")]
    history = history_of(table, [*sorted(sights), (8, Color.RED, "J4")])
    watched = [Observation(time, time + 1, is_watched=True) for time in (1, 3, 5)]
    assessment = Assessment([Hypothesis(0.0, story, (*watched, Observation(4, 7)))], history)
    assert (assessment.verdict().outcome, assessment.spent()) == (outcome, spent)


@pytest.mark.parametrize(("cell", "outcome"), [("C3", Outcome.UNSURE), ("D2", Outcome.SUCCESS)])
def test_a_robot_that_stood_on_its_end_before_its_obstacle_came_may_have_stopped_short(cell, outcome):
    table = puzzle("red:J4 blue:C2", "red:C12", walls="B4E C12S")
    story = Story.begin(table, CLASSIC)
    for robot, end in (Color.RED, "C4"), (Color.BLUE, "C3"), (Color.RED, "C12"):
        story = filled_in(story, fewest_slides(story, robot, read_cell(end), 1))
    ends = [(3, Color.RED, "C4"), (5, Color.BLUE, "C3"), (7, Color.RED, "C12")]
    history = history_of(table, [(1, Color.BLUE, cell), *ends])
    watched = tuple(Observation(time, time + 1, True, True) for time in (2, 4, 6))
    assert Assessment([Hypothesis(0.0, story, watched)], history).verdict().outcome is outcome


def script_with_red_beside_its_start():
    table = puzzle(ROBOTS, "red:D2", walls="D12E D1S")
    return Script(table).play("blue P14, red D12")


def test_a_robot_that_seems_to_stand_on_its_marker_beside_its_cell_has_not_given_up():
    script = script_with_red_beside_its_start().take("red").to(complex(2.7, 11.5)).leave(3)
    assert not script.showings()[-1].verdict
    assert script.play("red D2").verdict(3).outcome is not Outcome.FAILURE


def test_putting_all_back_gives_up_though_the_first_came_from_beside_its_start():
    verdict = script_with_red_beside_its_start().play("red C12").wait(3).play("blue N14").verdict(3)
    assert (verdict.outcome, verdict.reason) == (Outcome.FAILURE, Reason.GAVE_UP)


@pytest.mark.parametrize(("fits_hand", "outcome"), [(True, Outcome.SUCCESS), (False, Outcome.UNSURE)])
def test_an_unseen_turn_is_known_if_the_hand_went_just_as_far_from_there(fits_hand, outcome):
    history = history_of(TABLE, [(5, Color.RED, "J4")])
    story = Story.begin(TABLE, CLASSIC)
    story = filled_in(story, fewest_slides(story, Color.RED, read_cell("J4"), 2))
    only = Hypothesis(0.0, story, (Observation(1, 2), Observation(3, 4, True, fits_hand)))
    assert Assessment([only], history).verdict().outcome is outcome


def test_an_unseen_way_may_have_used_a_robot_that_turns_up_only_afterwards():
    script = Script(puzzle("red:C12 blue:K14", "red:J4", walls="C3S K3S"), hidden=True)
    script.unseen.add(Color.BLUE)
    script.play("blue K4, red C4 J4").unseen.clear()
    script.sightings = [replace(sighting, hands=()) for sighting in script.wait(1).sightings]
    assert script.verdict(3).outcome is not Outcome.FAILURE


def test_a_slide_that_is_taken_back_costs_no_more_after_a_fault_than_before():
    def cost_of_taking_back(first_stop):
        story = Story.begin(TABLE, CLASSIC).carried(Color.RED, read_cell(first_stop))
        hypothesis, total = Hypothesis(0.0, story.carried(Color.YELLOW, read_cell("P16"))), 0.0
        for cell in ("N9", "N14"):
            way = min(ways_to(hypothesis, Color.BLUE, read_cell(cell)), key=lambda way: way.cost)
            hypothesis, total = Hypothesis(0.0, way.story(), is_paused=way.is_pause), total + way.cost
        return total + hypothesis.letting_go_cost

    assert cost_of_taking_back("C6") == pytest.approx(cost_of_taking_back("C4"))


@pytest.mark.parametrize("beyond", [0, 3])
def test_a_hand_that_passes_over_the_player_s_does_not_carry_the_robot_off(beyond):
    """The track stays with the upper hand, which goes off aslant and then comes to the target."""
    upper = Script(TABLE, hidden=True).take("red")
    first = len(upper.sightings)
    assert upper.to("F9", "F4", "J4").leave().verdict(3).reason is Reason.NOT_STRAIGHT
    for back in range(1, 4):
        sighting, place = upper.sightings[first - back], place_of("C12") + GRIP + beyond + 2 * back
        upper.sightings[first - back] = replace(
            sighting, hands=(*sighting.hands, Hand(place.real, place.imag))
        )
    assert upper.verdict(3).outcome is Outcome.UNSURE


@pytest.mark.parametrize(("hidden", "outcome"), [("N1", Outcome.SUCCESS), ("C3", Outcome.UNSURE)])
def test_a_turn_under_a_head_is_left_to_the_table(hidden, outcome):
    script = Script(TABLE, hidden=True).play("red C4 J4").without_hands(hidden)
    assert script.verdict(4).outcome is outcome


@pytest.mark.parametrize("head", [("C12", "C14", "C16", "A16"), ("C12", "C14", "C16", "A16", "A13")])
def test_a_robot_that_comes_out_from_under_a_head_elsewhere_was_not_carried(head):
    table = puzzle(ROBOTS, "red:J4", walls="A8S")
    script = Script(table, hidden=True).take("red").to("C16").wait(2).to("A16").wait(2).to("A9").leave()
    covered = cell_bits(map(read_cell, head))
    script.sightings[5:] = [replace(s, covered=s.covered | covered) for s in script.sightings[5:]]
    assert script.without_hands(*head).verdict(3).outcome is Outcome.UNSURE


@pytest.mark.parametrize(("hidden", "outcome"), [(["P1"], Outcome.FAILURE), (["C12", "C9"], Outcome.UNSURE)])
def test_a_carry_by_a_half_hidden_hand_is_a_fault_only_if_the_move_before_it_was_seen(hidden, outcome):
    script = Script(TABLE, hidden=True).play("red C4 H7").without_hands(*hidden)
    script.sightings[:] = [
        replace(s, hands=tuple(hand._replace(whole=False) for hand in s.hands)) for s in script.sightings
    ]
    assert script.verdict(4).outcome is outcome


def test_a_slide_that_a_head_hid_all_the_way_counts_and_is_not_marked_as_seen():
    script = Script(TABLE, hidden=True).play("red C4").without_hands("C12", "C8", "C4")
    verdict = script.play("red J4").verdict(2)
    assert (verdict.outcome, [move.seen for move in verdict.moves]) == (Outcome.SUCCESS, [False, True])


def test_a_slide_that_ends_under_a_head_counts_in_its_turn_once_the_robot_shows():
    table = puzzle(ROBOTS.replace("F14", "K14"), "red:J4", walls="C3S K3S")
    script = Script(table, hidden=True).take("green").to("K4")
    script.unseen.add(Color.GREEN)
    script.leave().without_hands("K4").take("red").to("C4", "J4")
    head = cell_bits([read_cell("K4")])
    script.sightings[:] = [replace(s, covered=s.covered | head) for s in script.sightings]
    script.unseen.clear()
    assert told(script.leave().verdict(3).moves) == "green K4, red C4, red J4"


def test_a_success_is_unsure_if_a_robot_that_was_out_of_sight_then_turns_up_elsewhere():
    script = Script(TABLE, hidden=True).take("green").to("F1")
    script.unseen.add(Color.GREEN)
    script.take("red").places[Color.GREEN] += 1j
    script.to("C4", "J4").leave()
    script.unseen.clear()
    verdict = script.wait(0.5).verdict(4)
    assert (verdict.outcome, "green" in str(verdict.message)) == (Outcome.UNSURE, True)


@pytest.mark.parametrize(("is_hidden", "outcome"), [(False, Outcome.FAILURE), (True, Outcome.UNSURE)])
def test_going_straight_back_is_unsure_if_a_long_hidden_robot_may_have_moved_between(is_hidden, outcome):
    script = Script(TABLE).wait(0.2)
    script.unseen |= {Color.GREEN} if is_hidden else set()
    script.take("green").take("red").to("C4", "C16").leave()
    script.places[Color.GREEN] = place_of("F1" if is_hidden else "F14")
    script.unseen.clear()
    script.wait(0.5)
    covered = cell_bits([read_cell("F14")] * is_hidden)
    script.sightings[:] = [replace(s, covered=s.covered | covered) for s in script.sightings]
    assert script.verdict(4).outcome is outcome


@pytest.mark.parametrize("cell", ["A1", "J1", "K9", "G13"])
def test_a_robot_that_turns_up_anywhere_is_followed_from_there(cell):
    script = Script(TABLE).wait(0.3)
    script.unseen.add(Color.RED)
    script.wait(3).places[Color.RED] = place_of(cell)
    script.unseen.clear()
    assert script.wait(1).showings()[-1].moves[-1].end == read_cell(cell)


@pytest.mark.parametrize(("is_whole", "outcome"), [(True, Outcome.FAILURE), (False, Outcome.UNSURE)])
def test_a_hidden_fault_is_unsure_if_another_arm_crossed_the_hand(is_whole, outcome):
    script = Script(TABLE, hidden=True).take("red").to("H7", "H1").leave()
    other = Hand(12.0, 12.0, whole=False)
    script.sightings[:] = [
        replace(s, hands=(s.hands[0]._replace(whole=is_whole), other)) if s.hands else s
        for s in script.sightings
    ]
    assert script.verdict(4).outcome is outcome


@pytest.mark.parametrize(
    ("short_by", "seconds", "outcome"),
    [(0, 1.5, Outcome.SUCCESS), (1, 0, Outcome.SUCCESS), (1, 1.5, Outcome.UNSURE)],
)
def test_a_long_stop_under_the_hand_counts_only_if_the_hand_went_as_far(short_by, seconds, outcome):
    script = Script(TABLE, hidden=True).take("red").to(place_of("C4") + short_by * 1j).wait(seconds)
    assert script.to("J4").leave().verdict(4).outcome is outcome


def test_a_robot_that_shows_off_its_slide_for_a_moment_is_no_fault():
    script = Script(TABLE, hidden=True).take("red").to("C8")
    script.markers[Color.RED] = place_of("G8")
    script.wait(0.6).markers.clear()
    script.to("C4", "J4").leave()
    script.sightings[:] = [
        replace(s, robots=tuple(robot._replace(maybe_marker=False, share=0.45) for robot in s.robots))
        for s in script.sightings
    ]
    assert script.verdict(4).outcome is Outcome.SUCCESS


def test_a_robot_on_an_idle_table_is_not_hidden():
    script = Script(TABLE, hidden=True)
    script.sightings += [replace(script.sightings[-1], time=0.3 + n / 15) for n in range(150)]
    script.time += 10
    assert script.take("red").to("J4").leave().verdict(4).reason is Reason.NOT_STRAIGHT


def test_a_long_carry_inside_the_hand_is_named_once_the_robot_shows():
    script = Script(TABLE, hidden=True).take("red").to("M1", "M9", "E2").leave()
    verdict = script.verdict(9)
    assert (verdict.reason, verdict.fault_move) == (Reason.NOT_STRAIGHT, 1)


def test_a_shift_aside_is_no_move_if_the_robot_is_then_seen_where_only_one_slide_leads():
    table = puzzle(ROBOTS, "red:J4", walls=f"{WALLS} D12E")
    verdict = Script(table, hidden=True).to("B12").wait(0.2).play("red C4, red J4").verdict(4)
    assert (verdict.outcome, told(verdict.moves)) == (Outcome.SUCCESS, "red C4, red J4")


def test_a_success_is_unsure_if_it_counts_a_robot_that_was_never_seen_off_its_marker():
    table = puzzle("red:C12 blue:N14 green:K7 yellow:P10", "red:J4", walls="C3S K3S")
    script = Script(table, hidden=True)
    script.extra_hands.append(place_of("K5") + 0.5j)
    script.take("green").to("K4").take("red").to("C4", "J4").take("green").to("K7")
    script.extra_hands.clear()
    assert script.leave().verdict(4).outcome is Outcome.UNSURE


@pytest.mark.parametrize(("robot", "cell", "wall"), [("green", "G14", "G14E"), ("red", "D4", "D4E")])
def test_a_slide_of_one_cell_is_not_spent_while_it_may_be_put_right(robot, cell, wall):
    script = Script(puzzle(ROBOTS, "red:J4", walls=f"{WALLS} {wall}")).play("red C4").take(robot).to(cell)
    assert [(len(showing.moves), showing.spent) for showing in script.wait(1).showings()] == [(2, 1)]
    assert script.leave(2.5).showings()[0].spent == 2


@pytest.mark.parametrize(
    ("hand_shows", "seconds_before", "outcome"),
    [(True, 0.2, Outcome.SUCCESS), (False, 0.2, Outcome.UNSURE), (False, 5, Outcome.SUCCESS)],
)
def test_a_robot_may_have_moved_while_a_head_hid_it_and_the_hand_on_it(hand_shows, seconds_before, outcome):
    table = puzzle(ROBOTS, "red:J4", walls=f"{WALLS} M14E")
    script = Script(table, hidden=True).take("blue")
    since = len(script.sightings)
    script.wait(1.5)
    if not hand_shows:
        script.sightings[since:] = [replace(sighting, hands=()) for sighting in script.sightings[since:]]
    assert script.leave(seconds_before).play("red C4 J4").verdict(4).outcome is outcome


@pytest.mark.parametrize(("is_seen_again", "outcome"), [(True, Outcome.SUCCESS), (False, Outcome.UNSURE)])
def test_a_robot_that_no_slide_could_bring_back_has_stayed_if_it_is_seen_again(is_seen_again, outcome):
    script = Script(TABLE, hidden=True).take("blue").wait(1.5).leave().play("red C4 J4")
    assert script.under_head("N14", 3).wait(is_seen_again).verdict(4).outcome is outcome


@pytest.mark.parametrize(("end", "outcome"), [("C4", Outcome.UNSURE), ("G6", Outcome.FAILURE)])
def test_a_fall_excuses_a_carry_only_if_a_slide_leads_there_from_before_the_fall(end, outcome):
    table = puzzle("red:C12 blue:N14", "red:J4", walls="D12E C3S")
    start = Story.begin(table, CLASSIC)
    story = start.slid(*start.pushes(Color.RED)[read_cell("D12")][0]).carried(Color.RED, read_cell(end))
    history = history_of(table, [(1, Color.RED, "C12"), (2.5, Color.RED, "D12"), (4, Color.RED, end)])
    only = Hypothesis(0.0, story, (Observation(1, 2, True, True), Observation(3, 4, True, False)))
    assert Assessment([only], history).verdict().outcome is outcome


def test_a_rival_that_tells_the_same_moves_with_a_doubt_does_not_save_the_bid():
    history = history_of(TABLE, [(1, Color.RED, "C12"), (2.5, Color.RED, "C4"), (4, Color.RED, "J4")])
    seen = Observation(1, 2, True, True), Observation(3, 4, True, True)
    start = Story.begin(TABLE, CLASSIC)
    story = filled_in(start, fewest_slides(start, Color.RED, read_cell("J4"), 2))
    history.note_gap(20, 21)  # So that no count comes from the places alone.
    doubted = Hypothesis(3.0, replace(story, doubtful_move=1), seen)
    assert Assessment([Hypothesis(0.0, story, seen), doubted], history).spent() == 1


@pytest.mark.parametrize(("seen_at", "outcome"), [(2.5, Outcome.UNSURE), (3.5, Outcome.SUCCESS)])
def test_an_unwatched_slide_back_must_surely_follow_the_move_that_allows_it(seen_at, outcome):
    story = Story.begin(TABLE, CLASSIC)
    for robot, cell in ("red", "C16"), ("blue", "P14"), ("red", "C4"), ("red", "J4"):
        story = story.slid(*story.pushes(Color(robot))[read_cell(cell)][0])
    sights = [
        (seen_at, Color.RED, "C16"),
        (4.5, Color.BLUE, "P14"),
        (6.5, Color.RED, "C4"),
        (8, Color.RED, "J4"),
    ]
    seen = tuple(Observation(start, start + 1, start != 5, start != 5) for start in (1, 3, 5, 7))
    assert Assessment([Hypothesis(0.0, story, seen)], history_of(TABLE, sights)).verdict().outcome is outcome


@pytest.mark.parametrize(("on_the_way", "outcome"), [("A12", Outcome.UNSURE), ("B11", Outcome.FAILURE)])
def test_a_carry_whose_robot_showed_at_the_end_of_a_slide_may_have_been_two_slides(on_the_way, outcome):
    story = Story.begin(TABLE, CLASSIC).carried(Color.RED, read_cell("A11"))
    history = history_of(TABLE, [(1, Color.RED, "C12"), (1.5, Color.RED, on_the_way), (2, Color.RED, "A11")])
    only = Hypothesis(0.0, story, (Observation(1, 2, True, False),))
    assert Assessment([only], history).verdict().outcome is outcome


def test_a_robot_that_is_left_beside_its_cell_is_not_overlooked_while_a_hand_rests_by_the_board():
    script = Script(TABLE, hidden=True)
    script.extra_hands.append(-2 + 4j)
    script.take("green").knock_over(0.8 + 0.6j).leave().play("red C4 J4")
    verdict = script.verdict(4)
    assert (verdict.outcome, "green" in str(verdict.message)) == (Outcome.UNSURE, True)


@pytest.mark.parametrize(("seconds", "outcome"), [(0.6, Outcome.SUCCESS), (5, Outcome.UNSURE)])
def test_a_fallen_robot_that_is_not_detected_was_not_carried_off_by_the_hand(seconds, outcome):
    script = Script(TABLE, hidden=True).take("red").to("C4").knock_over(0)
    script.unseen.add(Color.RED)
    script.to("G7").wait(seconds).take("red").unseen.clear()
    assert script.to("J4").leave().verdict(4).outcome is outcome


def test_the_sure_stops_end_at_the_target():
    judge = ShowingJudge(TABLE, CLASSIC, "test")
    for sighting in Script(TABLE).play("red C4 J4, blue K11").sightings:
        judge.see(sighting)
    best = judge.hypotheses[0]
    assert told(best.story.moves) == "red C4, red J4, blue K11"
    assert list(sure_stops(Visibility(best, judge._history))) == [(Color.RED, read_cell("J4"))]


@pytest.mark.parametrize(("hand_at", "outcome"), [("C12", Outcome.FAILURE), ("H7", Outcome.UNSURE)])
def test_a_robot_is_put_back_only_if_a_hand_has_been_at_its_start(hand_at, outcome):
    history, story = history_of(TABLE, [(2, Color.RED, "C4")]), Story.begin(TABLE, CLASSIC)
    seen = Sighting(3, (), (Hand(place_of(hand_at).real, place_of(hand_at).imag),))
    history.see(Evidence(seen, seen, 0.1, TABLE.robots))
    story = filled_in(story, fewest_slides(story, Color.RED, read_cell("C4"), 1)).put_back(Color.RED)
    only = Hypothesis(0.0, story, (Observation(1, 2, True, True),))
    assert Assessment([only], history).verdict().outcome is outcome


@pytest.mark.parametrize(("fits_hand", "outcome"), [(True, Outcome.FAILURE), (False, Outcome.UNSURE)])
def test_a_robot_that_may_have_fallen_by_a_cell_went_straight_back_only_if_the_hand_did(fits_hand, outcome):
    table = puzzle("red:C12 blue:N14", "red:J4", walls="D12E")
    story = Story.begin(table, CLASSIC)
    for cell in "D12", "A12":
        story = story.slid(*story.pushes(Color.RED)[read_cell(cell)][0])
    history = history_of(table, [(1, Color.RED, "C12"), (2.5, Color.RED, "D12"), (4, Color.RED, "A12")])
    only = Hypothesis(0.0, story, (Observation(1, 2, True, True), Observation(3, 4, True, fits_hand)))
    assert Assessment([only], history).verdict().outcome is outcome
