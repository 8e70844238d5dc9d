"""Bids from phones and on the shared screen."""

import time

from playwright.sync_api import expect

from tests.web.tables import CHIP


class Clock:
    """Stands still, so that no test races the three seconds for a correction."""

    def __init__(self):
        self.now = time.monotonic()

    def __call__(self):
        return self.now


def bids(state):
    return [(bid["player"], bid["moves"], bid["late"]) for bid in state["bids"]]


def test_a_double_tap_is_one_bid_and_a_slip_is_corrected(open_room):
    clock = Clock()
    room = open_room(clock=clock)
    ana = room.phone("Ana")
    room.post("round", target=CHIP)
    ana.button("8").wait_for()
    ana.page.evaluate("""() => {
        const key = (number) => [...document.querySelectorAll(".pad button")][number - 1];
        [8, 8, 9].forEach((number) => key(number).click());
    }""")
    ana.shows_bids("9 Ana")
    told = [str(step["message"]) for step in room.state["log"][:3]]
    assert told == [
        "The bid of Ana is corrected to 9.",
        "Ana bids 8.",
        "A chip is turned up: the red planet.",
    ]
    ana.is_accessible()
    clock.now += 4
    ana.shows("You bid first, so your 9 stands.")
    expect(ana.button("5")).to_be_disabled()


def test_a_double_tap_does_not_decide_the_next_try_too(room):
    ana = room.phone("Ana")
    room.post("round", target=CHIP)
    for moves, name in enumerate(("Ben", "Cleo", "Dan"), 5):
        room.post("bids", player=room.post("players", name=name)["id"], moves=moves)
    room.post("hourglass/end")
    room.post("verdict", success=False)
    ana.shows("Cleo shows the way")
    ana.tap("It failed")
    ana.shows("Dan shows the way")
    ana.button("It failed").dispatch_event("click", {"detail": 2})
    ana.tap("It counts")
    ana.shows("Dan wins the chip!")


def test_a_bid_whose_answer_is_lost_is_sent_again_and_counts_once(room):
    ana = room.phone("Ana")
    room.post("round", target=CHIP)
    sent = []

    def lose_first_answer(route):
        sent.append(route.request.post_data_json)
        if len(sent) > 1:
            return route.continue_()
        room.post("bids", **sent[0])
        return route.abort()

    ana.page.route("**/api/bids?*", lose_first_answer)
    with ana.page.expect_response("**/api/bids?*") as answer:
        ana.tap("7")
    assert (answer.value.status, sent[0], bids(room.state)) == (200, sent[1], [(1, 7, False)])


def test_a_press_that_nobody_claims_is_entered_or_cancelled(open_room):
    clock = Clock()
    room = open_room(clock=clock)
    ana, ben = room.phone("Ana"), room.post("players", name="Ben")["id"]
    room.post("round", target=CHIP)
    for answer in (["Cancel the hourglass"], ["Enter the opening bid", "Ben", "6"]):
        room.post("button")
        clock.now += 11
        ana.shows("Who pressed the button?")
        ana.tap(*answer)
        room.wait_for(lambda state: not state["opening_wanted"])
    assert (room.state["first_bidder"], bids(room.state)) == (ben, [(ben, 6, False)])


def test_everyone_plays_on_one_shared_screen(room):
    table = room.television()
    table.tap("Add a player")
    for name in ("Ana", "Ben", "Cleo"):
        table.page.get_by_label("Name of a new player").fill(name)
        table.page.keyboard.press("Enter")
        expect(table.page.get_by_label("Name of a new player")).to_be_empty()
    table.tap("Close", "Draw a chip", "Start the hourglass")

    table.tap_player("Ben")
    table.is_accessible()
    table.tap("7")
    table.tap("I pressed, Ana", "9")
    table.shows_bids("7 Ben", "9 Ana")
    assert room.state["first_bidder"] == 1

    table.tap("All agree: end the bidding")
    table.shows("Ben shows the way")
    table.tap_player("Cleo")
    table.tap("5")
    table.shows_bids("5 Cleo entered late", "7 Ben", "9 Ana")
    table.page.locator(".bid", has_text="Ana").click()
    table.tap("6")
    table.shows_bids("5 Cleo", "6 Ana", "7 Ben")

    table.tap("Cleo gives up")
    table.shows("Ana shows the way")
    table.tap("It counts")
    table.shows_scores(1, 0, 0)
    table.tap("Undo")
    table.shows_scores(0, 0, 0)
    table.shows("Ana shows the way")


def test_twenty_players_fit_the_television(room):
    room.post("round", target=CHIP)
    for number in range(20):
        player = room.post("players", name=f"Maximiliane-Charlotte {number}")["id"]
        room.post("bids", player=player, moves=5 + number)
    table = room.television()
    for part in (".player >> nth=19", ".bid >> nth=0", ".seconds"):
        expect(table.page.locator(part)).to_be_in_viewport(ratio=0.99)
    room.screen(size={"width": 320, "height": 568}).is_accessible()


def test_the_shared_screen_plays_the_buzzers_sounds(room):
    table = room.television()
    table.page.evaluate("""() => {
        window.tones = 0;
        OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => (window.tones += 0.5);
    }""")
    room.post("round", target=CHIP)
    table.shows("Find a way!")
    assert table.page.evaluate("tones") == 0
    table.tap("Play the sounds")
    room.post("button")
    table.shows("Bid now!")
    assert table.page.evaluate("tones") == 3  # One as it is switched on, and two for the start.
