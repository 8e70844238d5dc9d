"""A correction changes a fact, and all that follows from it follows."""

import pytest

from engine.game import commands as c
from engine.game import events
from engine.game.coach import wanted_search
from engine.game.state import Shortest
from engine.game.statistics import figures, tallies
from engine.game.view import round_json
from engine.notation import board_json, robots_json
from tests.boards import catalogue_board
from tests.engine.game.play import (
    CHIP,
    END,
    NORTH,
    OTHER_CHIP,
    SOUTH,
    START,
    WAY,
    Play,
    tap,
    unwatched,
)


def test_a_tapped_way_is_judged_again_for_the_corrected_chip():
    play = tap(unwatched(OTHER_CHIP).bids(Ann=5), WAY)
    play.do(c.Correct, target=CHIP)
    assert (play.tries, play.chips["Ann"]) == ([("Ann", "reached")], 1)


def test_a_tapped_move_is_drawn_again_for_a_corrected_robot_or_section():
    play = tap(unwatched().bids(Ann=5), "red down")
    play.do(c.Correct, robots={"yellow": "A4"})
    assert play.state["current_try"]["moves"][0]["to"] == [0, 2]
    play.do(c.Correct, robots={"yellow": "A16"}, board=board_json(catalogue_board(["2A", "1A", "3A", "4A"])))
    assert play.state["current_try"]["moves"][0]["to"] == [0, 3]


def test_a_tapped_try_is_judged_again_for_a_corrected_bid():
    play = tap(unwatched().bids(Ann=5, Ben=6), "red down right")
    play.do(c.CorrectBid, player="Ann", moves=2, table=True)
    assert (play.tries, play.turn) == ([("Ann", "over_bid")], "Ben")
    play.do(c.CorrectBid, player="Ann", moves=7, table=True)
    assert tap(play, "red up").chips["Ann"] == 1


def test_a_seen_way_wins_once_the_bid_that_it_exceeded_is_corrected():
    play = Play("Ann", "Ben").see(CHIP).bids(Ann=2, Ben=4).show(WAY, SOUTH)
    play.do(c.CorrectBid, player="Ann", moves=5, table=True)
    assert (play.tries, play.chips["Ann"]) == ([("Ann", "reached")], 1)


def test_a_seen_way_wins_once_its_misread_chip_is_corrected():
    play = Play("Ann", "Ben").see(OTHER_CHIP).bids(Ann=3, Ben=4).show(WAY, SOUTH)
    play.do(c.Correct, target=CHIP)
    assert (play.tries, play.chips["Ann"]) == ([("Ann", "reached")], 1)


def test_seen_moves_that_do_not_fit_the_corrected_start_fail_nobody():
    play = Play("Ann", "Ben").see(CHIP).bids(Ann=3, Ben=4).show("red down up")
    play.do(c.Correct, robots={"yellow": "A4"})
    assert (play.tries, play.questions) == ([], ["unsure_verdict"])


def test_a_showing_that_the_camera_judges_again_stays_one_try():
    play = Play("Ann", "Ben").see(OTHER_CHIP).bids(Ann=3, Ben=4).show("red down", SOUTH)
    play.do(c.Correct, target=CHIP)
    assert play.show(WAY, SOUTH).tries == [("Ann", "reached")]


def test_the_chip_of_a_won_round_can_be_corrected_and_frees_the_real_one():
    play = Play("Ann")
    play.start(CHIP).bids(Ann=3).do(c.Decide, success=True)
    play.do(c.Correct, target=OTHER_CHIP, of_round=1)
    assert play.start(CHIP).state["players"][0]["won"][0]["chip"]["color"] == "blue"
    play.bid("Ann", 4)
    assert play.refused(c.Correct, target=CHIP, of_round=1) == "round_in_play"


def test_no_try_is_firmly_failed_from_cells_in_doubt():
    play = unwatched().bids(Ann=5)
    play.do(c.Decide, success=True)
    assert (play.state["robots"]["red"], play.state["unsure"]) == ([13, 1], ["blue", "green", "yellow"])
    tap(play.start(OTHER_CHIP).bids(Ann=1), "green down")
    assert (play.tries, play.questions) == ([], ["unsure_verdict"])
    play.do(c.AcceptPosition)
    assert play.tries == [("Ann", "over_bid")]


def test_a_way_that_the_table_lets_count_leaves_the_robots_at_its_end():
    play = tap(unwatched().bids(Ann=3), "blue up, red down right")
    play.do(c.CorrectBid, player="Ann", moves=4, table=True, of_round=1)
    tap(play, "red up").do(c.CorrectBid, player="Ann", moves=3, table=True, of_round=1)
    play.do(c.Decide, success=True)
    assert (play.state["robots"]["red"], play.state["unsure"]) == ([13, 1], [])
    assert play.state["robots"]["blue"] != robots_json(START)["blue"]


def test_a_chip_that_is_shuffled_back_after_a_win_takes_the_robots_back():
    play = tap(unwatched().bids(Ann=3), WAY)
    play.do(c.Award)
    assert (play.state["robots"], play.tries) == (robots_json(START), [("Ann", "table_decided")])


def failed_then_won():
    play = Play("Ann", "Ben").see(CHIP).bids(Ann=3, Ben=4)
    return play.show("red down up", SOUTH).put_back().show(WAY, NORTH)


def test_overruling_an_older_try_and_back_keeps_the_later_winner():
    play = failed_then_won()
    before = play.state["last_round"]
    assert play.refused(c.Decide, success=True, attempt=0, ask_first=True) == "confirm"
    play.do(c.Decide, success=True, attempt=0)
    assert play.chips == {"Ann": 1, "Ben": 0}
    play.do(c.Decide, success=False, attempt=0)
    assert play.state["last_round"] == before


def test_overruling_an_older_win_erases_no_later_round():
    play = Play("Ann", "Ben").start().bids(Ann=3, Ben=4)
    play.do(c.Decide, success=True)
    play.start(OTHER_CHIP).do(c.SkipChip)
    play.start("vortex").do(c.Decide, success=False, of_round=1)
    assert (play.state["round_number"], play.chips["Ann"]) == (3, 0)


def test_taking_up_a_round_again_asks_first():
    play = Play("Ann", "Ben").see(CHIP).bids(Ann=3, Ben=4).show(WAY).see(OTHER_CHIP, **END)
    assert play.refused(c.Decide, success=False, ask_first=True) == "confirm"


def test_it_was_someone_else_moves_the_try_with_the_chip():
    play = Play("Ann", "Ben").see(CHIP).bids(Ann=3, Ben=4).show(WAY)
    play.do(c.Award, player="Ben")
    ben, ann = figures(tallies(play.game))
    assert (play.tries, ben["successes"], ann["tries"]) == ([("Ben", "reached")], 1, 0)


def test_a_finished_game_does_not_change_with_the_players():
    play = Play("Ann", "Ben", chips_to_win=1)
    play.win("Ann")
    before = tallies(play.game)
    play.do(c.Join, name="Cy")
    play.do(c.Rename, player="Ann", name="Di")
    play.do(c.Leave, player="Ben")
    assert tallies(play.game) == before
    play.do(c.NewGame)
    assert list(play.chips) == ["Di", "Cy"]


def test_nobody_wins_a_game_that_ends_without_a_chip():
    play = Play("Ann", "Ben").start()
    play.do(c.EndGame)
    assert (play.phase, play.state["winners"]) == ("finished", [])


def test_shortest_ways_are_counted_while_they_are_not_shown():
    play = Play("Ann", show_solution=False).see(CHIP)
    assert wanted_search(play.game) is None
    play.bids(Ann=3).show(WAY).see(OTHER_CHIP, **END)
    play.send(events.Solved(*wanted_search(play.game), Shortest(3)))
    assert (tallies(play.game)[0].shortest, round_json(play.game, play.game.rounds[0])["shortest"]) == (
        1,
        None,
    )


@pytest.mark.parametrize(("yes", "goal"), [(True, 0), (False, 6)])
def test_the_goal_follows_the_players_until_the_first_chip_and_is_then_offered(yes, goal):
    play = Play("Ann", "Ben").start().bids(Ann=3)
    play.do(c.Join, name="Cy")
    assert (play.state["chips_to_win"], play.questions) == (6, [])
    play.do(c.Decide, success=True)
    play.do(c.Join, name="Di")
    assert (play.state["chips_to_win"], play.questions) == (6, ["new_goal"])
    assert (play.answer(yes=yes).state["chips_to_win"], play.questions) == (goal, [])


def test_a_robot_cannot_be_put_on_a_barrier():
    board = catalogue_board(["1D", "2A", "3A", "4A"])
    cell = list(next(iter(board.barriers)))
    assert unwatched().refused(c.Correct, board=board_json(board), robots={"red": cell}) == "cell_taken"
