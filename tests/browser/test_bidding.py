"""Bids from phones and on the shared screen."""

from playwright.sync_api import expect

from tests.web.tables import CHIP


def bids(state):
    return [(bid["player"], bid["moves"], bid["late"]) for bid in state["bids"]]


def test_a_double_tap_is_one_bid_and_a_slip_is_corrected(room):
    ana = room.phone("Ana")
    room.post("round", target=CHIP)
    ana.button("8").wait_for()
    ana.page.evaluate("""() => {
        const key = (number) => [...document.querySelectorAll(".pad button")][number - 1];
        [8, 8, 9].forEach((number) => key(number).click());
    }""")
    room.wait_for(lambda state: bids(state) == [(1, 9, False)])
    told = [str(step["message"]) for step in room.state["log"][:3]]
    assert told == [
        "The bid of Ana is corrected to 9.",
        "Ana bids 8.",
        "A chip is turned up: the red planet.",
    ]
    ana.is_accessible()
    room.wait(4)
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


def test_a_press_that_nobody_claims_is_entered_or_cancelled(room):
    ana, ben = room.phone("Ana"), room.post("players", name="Ben")["id"]
    room.post("round", target=CHIP)
    for answer in (["Cancel the hourglass"], ["Enter the opening bid", "Ben", "6"]):
        room.post("button")
        room.wait(11)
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
    room.wait(1)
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


def test_a_bid_tapped_as_the_table_ends_the_bidding_counts(room):
    room.join("Ben")
    ana = room.phone("Ana")
    room.bid(9)
    ana.shows_bids("9 Ben")

    def arrive_after_the_end(route):
        room.post("hourglass/end")
        route.continue_()

    ana.page.route("**/api/bids?*", arrive_after_the_end)
    ana.tap("7")
    ana.shows("Your turn!")


def test_a_player_goes_on_from_another_phone_and_nobody_waits_for_a_dead_one(laid_room):
    room = laid_room
    room.join("Ana", "Ben")
    room.post("round", target=CHIP)
    ana = room.screen(size={"width": 360, "height": 480})
    ana.page.get_by_label("Your name").fill("ANA")
    ana.tap("Join", "This is me", "5", "No need to wait (0/2)", "All agree: end the bidding")
    expect(ana.page.get_by_role("heading", name="Your turn!")).to_be_in_viewport()


def test_the_first_bidder_leaves_and_comes_back_to_her_bid(room):
    ana = room.phone("Ana")
    room.join("Ben")
    room.bid(8, 9)
    room.wait(4)
    ana.tap("Menu", "Rename or leave", "Leave the game", "Join")
    ana.shows("You bid first, so your 8 stands.")
    ana.page.reload()
    expect(ana.button("5")).to_be_disabled()


def test_the_hourglass_is_turned_early_and_a_bid_from_its_last_moment_is_entered(room):
    room.post("settings", settings={"hourglass_seconds": 15})
    room.join("Ana", "Ben")
    room.post("round", target=CHIP)
    table = room.television()
    table.tap("Correct something", "15 more seconds")
    table.shows("Last chance!")
    room.wait(15)
    table.shows("Nobody has bid")
    table.tap("Enter a spoken bid", "Ben", "6")
    table.shows("Ben leads with 6.")
