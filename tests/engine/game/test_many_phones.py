"""People tap together, late, twice, and on poor Wi-Fi."""

import pytest

from engine.errors import RefereeError
from engine.game import commands as c
from engine.game import events
from engine.game.coach import wanted_search
from engine.game.session import Live, Session
from engine.game.state import Shortest
from tests.engine.game.play import CHIP, OTHER_CHIP, Play, tap, unwatched


def trying(**settings):
    return Play("Ann", "Ben", **settings).start().bids(Ann=3, Ben=4)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ((c.Decide, {"success": True}), (c.NewGame, {})),
        ((c.Decide, {"success": True}), (c.Decide, {"success": False})),
        ((c.Decide, {"success": False}), (c.Decide, {"success": False})),
        ((c.GiveUp, {}), (c.Decide, {"success": True})),
        ((c.SetPaused, {}), (c.PressButton, {})),
    ],
)
def test_a_tap_on_a_scene_that_has_passed_does_nothing_and_says_who_was_first(first, second):
    play = trying(chips_to_win=1)
    scene = play.state["scene"]
    play.do(first[0], **first[1], scene=scene, by="Ben")
    with pytest.raises(RefereeError, match="Ben was first") as refusal:
        play.do(second[0], **second[1], scene=scene)
    assert refusal.value.code == "too_slow"


def test_bids_and_newcomers_leave_the_scene_alone():
    play = Play("Ann", "Ben").start()
    play.bid("Ann", 5)
    scene = play.state["scene"]
    play.bid("Ben", 4)
    play.do(c.Join, name="Cy")
    assert play.state["scene"] == scene


def test_two_taps_on_undo_take_back_one_step_and_redo_takes_it_again():
    play = Play("Ann", "Ben").start()
    play.bid("Ann", 5)
    play.bid("Ben", 4)
    step = play.state["step"]
    play.do(c.Undo, step=step)
    assert (play.refused(c.Undo, step=step), str(play.state["redo"])) == ("too_slow", "Ben bids 4.")
    play.do(c.Undo)
    play.wait(10)
    play.do(c.Redo)
    play.wait(10)
    play.do(c.Redo)
    assert (play.order, play.state["seconds_left"]) == ([("Ben", 4), ("Ann", 5)], 50)
    assert play.refused(c.Redo) == "nothing_to_redo"


def test_a_new_step_ends_what_could_be_redone():
    play = Play("Ann", "Ben").start()
    play.do(c.Undo)
    assert play.start(OTHER_CHIP).state["redo"] is None


def test_undo_reaches_over_a_rematch():
    play = trying(chips_to_win=1)
    play.do(c.Decide, success=True)
    finished = play.game
    play.do(c.NewGame)
    play.do(c.Undo)
    assert play.game == finished
    play.do(c.Redo)
    assert (play.state["game"], play.phase) == (2, "setup")


def test_an_answer_to_a_question_that_is_answered_does_nothing():
    play = Play("Ann", "Ben").see(CHIP).show("red down right up")
    question = play.state["questions"][0]["id"]
    assert play.answer(player="Ann").refused(c.Answer, question=question, player="Ben") == "too_slow"


def test_after_a_tapped_failure_the_table_is_told_to_put_the_robots_back():
    play = tap(unwatched().bids(Ann=3, Ben=4), "red down")
    step = play.state["step"]
    tap(play, "red up")
    assert (play.refused(c.TapMove, robot="red", direction="down", step=step), play.notices) == (
        "too_slow",
        ["put_back"],
    )
    play.do(c.RobotsAreBack)
    assert (play.turn, play.notices) == ("Ben", [])


def test_a_player_has_a_key_that_another_table_does_not_repeat():
    here, there = Play(), Play()
    there.session = Session(live=Live(seed=1))
    nina, oskar = here.do(c.Join, name="Nina"), there.do(c.Join, name="Oskar")
    assert (nina["id"] == oskar["id"], nina["key"] == oskar["key"]) == (True, False)
    assert here.state["players"][0]["key"] == nina["key"]


def test_a_round_that_nobody_has_played_is_not_given_away():
    assert Play("Ann").start().refused(c.Award, player="Ann", played=True) == "not_played"


@pytest.mark.parametrize(
    ("kind", "body", "words"),
    [
        (c.SetOptions, {"settings": {"chips_to_win": 1}}, "end the game, won by Ann"),
        (c.EndGame, {}, "end the game, won by Ann"),
        (c.NewGame, {}, "unfinished after 1 round"),
        (c.SetOptions, {"settings": {"rules": "official"}}, "house rules"),
    ],
)
def test_what_would_end_the_game_or_wipe_the_rules_asks_first(kind, body, words):
    play = Play("Ann", "Ben", straight_back=True)
    play.win("Ann")
    with pytest.raises(RefereeError, match=words) as refusal:
        play.do(kind, **body, ask_first=True)
    assert refusal.value.code == "confirm"


def test_the_winning_try_and_the_rematch_ask_nothing():
    play = trying(chips_to_win=1)
    play.do(c.Decide, success=True, ask_first=True)
    play.do(c.NewGame, ask_first=True)
    assert play.state["game"] == 2


def test_a_restart_closes_the_window_for_a_correction():
    play = Play("Ann").start()
    play.bid("Ann", 5)
    play.send(events.Started())
    play.do(c.SetPaused, paused=False)
    assert play.refused(c.CorrectBid, player="Ann", moves=4) == "too_late"
    assert play.state["bids"][0]["correction_seconds"] == 0


def test_leaving_and_coming_back_frees_nobody_from_a_bid():
    play = Play("Ann", "Ben").start()
    play.bid("Ann", 7)
    play.do(c.Leave, player="Ann")
    assert play.order == []
    play.do(c.Join, name="Ann")
    assert (play.order, play.refused(c.PlaceBid, player="Ann", moves=5)) == (
        [("Ann", 7)],
        "first_bidder_locked",
    )


def test_the_bidding_ends_when_the_last_who_had_not_agreed_leaves():
    play = Play("Ann", "Ben", "Cy").start()
    play.bid("Ann", 7)
    play.bid("Cy", 8)
    for name in ("Ann", "Ben"):
        play.do(c.EndBidding, player=name)
    play.do(c.Leave, player="Cy")
    assert play.phase == "demonstrating"


def test_a_correction_goes_by_when_it_was_tapped_and_may_become_a_bid():
    play = Play("Ann", "Ben").start()
    play.bid("Ann", 9)
    play.bid("Ben", 8)
    play.wait(3.5)
    play.do(c.CorrectBid, player="Ann", moves=7, at=2)
    play.do(c.CorrectBid, player="Ben", moves=6, or_bid=True)
    assert play.order == [("Ben", 6), ("Ann", 7)]


def test_a_bid_that_was_tapped_in_time_counts_although_a_robot_has_moved():
    play = Play("Ann", "Ben").see(CHIP).bids(Ann=7).show("red down")
    assert play.refused(c.PlaceBid, player="Ben", moves=5, at=61) == "bidding_over"
    play.bid("Ben", 5, at=59)
    assert play.turn == "Ben"


def test_a_bid_is_marked_late_by_when_it_was_tapped_and_not_by_when_it_arrives():
    play = Play("Ann", "Ben", "Cy").start().bids(Ann=7)
    play.wait(5)
    play.bid("Ben", 5, at=59)
    play.bid("Cy", 6, at=63, late=True)
    assert [(bid["moves"], bid["late"]) for bid in play.state["bids"]] == [(5, False), (6, True), (7, False)]


def test_who_pressed_first_is_the_games_fact():
    play = Play("Ann", "Ben").start()
    play.do(c.PressButton, player="Ben")
    assert play.refused(c.PressButton, player="Ann") == "too_slow"
    play.bid("Ann", 5, opening=True)
    play.bid("Ben", 5)
    assert (play.state["first_bidder"], play.order[0]) == (play.ids["Ben"], ("Ben", 5))


def test_a_press_of_the_big_button_can_be_claimed_after_ones_bid():
    play = Play("Ann", "Ben").start()
    play.send(events.Pressed())
    play.bid("Ann", 5)
    play.bid("Ben", 5)
    play.do(c.PressButton, player="Ben")
    assert (play.state["first_bidder"], play.order[0]) == (play.ids["Ben"], ("Ben", 5))


def extra_minute_over():
    play = Play("Ann", hourglass_seconds=15).see(CHIP)
    play.send(events.Solved(*wanted_search(play.game), Shortest(3)))
    play.do(c.TakeExtraMinute)
    assert "minute" not in str(play.state["log"][0]["message"])
    play.wait(16)
    return play


def test_a_bid_spoken_as_the_extra_minute_ends_can_be_entered_before_the_solution_plays():
    play = extra_minute_over()
    assert (play.state["last_round"]["shortest"], play.state["late_bids_open"]) == (None, True)
    play.bid("Ann", 5, late=True)
    assert (play.phase, play.state["seconds_left"]) == ("bidding", 15)
    play = extra_minute_over()
    play.wait(10)
    assert (play.state["last_round"]["shortest"]["count"], play.state["late_bids_open"]) == (3, False)


def test_a_fault_in_tapped_moves_can_be_held_back():
    play = tap(unwatched(hold_faults=True).bids(Ann=4, Ben=5), "red down up")
    assert (play.tries, play.state["current_try"]["count"]) == ([], 2)
    play.wait(8.1)
    assert play.tries == [("Ann", "straight_back")]


def test_holding_faults_back_from_now_on_does_not_take_one_back():
    play = tap(unwatched().bids(Ann=4, Ben=5), "red down up")
    play.do(c.SetOptions, settings={"hold_faults": True})
    assert play.tries == [("Ann", "straight_back")]


def test_in_practice_the_time_is_taken_from_the_press():
    play = Play("Ann", practice=True).see(CHIP)
    play.wait(20)
    play.do(c.PressButton, player="Ann")
    play.wait(5)
    play.bid("Ann", 3)
    assert play.show("red down right up").state["last_round"]["bids"][0]["seconds"] == 20


@pytest.mark.parametrize("names", [(), ("Ann",)])
def test_someone_alone_gets_a_hint_and_a_corrected_chip_starts_with_none(names):
    play = Play(*names, hints=True).see(CHIP)
    play.do(c.AskHint)
    assert play.state["hint"]["level"] == 1
    play.do(c.Correct, target=OTHER_CHIP)
    assert play.state["hint"] is None


def test_a_hint_can_be_declined():
    play = Play("Ann", "Ben", hints=True).see(CHIP)
    play.do(c.AskHint, player="Ann")
    play.do(c.DeclineHint)
    assert (play.state["hint_asked_by"], play.state["hint"], play.notices) == (None, None, [])


@pytest.mark.parametrize("name", ["\u3164", "\u2800\u2800", "\ufe0f", "\u200c \u200d", "\u115f\u0301"])
def test_a_name_that_looks_blank_is_refused(name):
    assert Play().refused(c.Join, name=name) == "invalid_name"


@pytest.mark.parametrize(
    ("one", "other"), [("O'Hara", "O\u2019Hara"), ("Zoë", "Zoe\u0308\ufe0f"), ("Al", "Ａｌ")]
)
def test_names_that_look_alike_are_one_name(one, other):
    assert Play(one).refused(c.Join, name=other) == "name_taken"


def test_a_persian_name_keeps_its_spelling():
    assert list(Play("علی\u200cرضا").chips) == ["علی\u200cرضا"]
