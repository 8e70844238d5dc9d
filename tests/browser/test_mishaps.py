"""What goes wrong on an ordinary evening."""

from playwright.sync_api import expect

from tests.web.tables import CHIP


def test_a_bid_in_the_last_instant_counts_or_is_answered(room):
    ana = room.phone("Ana")
    room.post("round", target=CHIP)
    room.post("bids", player=room.post("players", name="Ben")["id"], moves=9)
    ana.shows_bids("9 Ben")

    def arrive_after_the_buzzer(route):
        room.post("hourglass/end")
        route.continue_()

    # The page's time stands still, so the moment after the buzzer lasts for the second tap.
    ana.page.evaluate("() => { const now = performance.now(); performance.now = () => now; }")
    ana.page.route("**/api/bids?*", arrive_after_the_buzzer)
    ana.tap("7")
    ana.shows_bids("7 Ana entered late", "9 Ben")
    ana.button("It failed").click(force=True)
    ana.shows("Time is up.")
    assert room.state["tries"] == []


def test_a_player_goes_on_from_another_phone_and_nobody_waits_for_a_dead_one(laid_room):
    room = laid_room
    for name in ("Ana", "Ben"):
        room.post("players", name=name)
    room.post("round", target=CHIP)
    ana = room.screen(size={"width": 360, "height": 480})
    ana.page.get_by_label("Your name").fill("ANA")
    ana.tap("Join", "This is me", "5", "No need to wait (0/2)", "All agree: end the bidding")
    expect(ana.page.get_by_role("heading", name="Your turn!")).to_be_in_viewport()


def test_a_chip_goes_to_whoever_showed_the_way_also_once_the_next_is_up(room):
    ana = room.phone("Ana")
    room.post("players", name="Ben")
    room.post("round", target=CHIP)
    room.post("bids", player=1, moves=5)
    room.post("hourglass/end")
    room.post("verdict", success=True)
    ana.tap("It was someone else", "Ben")
    ana.shows_scores(0, 1)

    room.post("round/draw")
    ana.shows("Find a way!")
    ana.tap("Correct something", "Who won?", "Round 1", "Ana")
    ana.shows_scores(1, 0)
    assert room.state["phase"] == "thinking"
