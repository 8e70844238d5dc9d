"""Hints, the shortest way, handicaps and practice."""

from playwright.sync_api import expect

from tests.web.tables import CHIP, WAY


def test_hints_come_in_steps_and_the_shortest_way_plays_after_the_round(laid_room):
    room = laid_room
    ana, ben = room.phone("Ana", reduced_motion="no-preference"), room.phone("Ben")
    ana.tap("Menu", "Rules and settings")
    for setting in ("Hints, if two players agree", "Show the shortest way after each round"):
        ana.page.get_by_label(setting).click()
        expect(ana.page.get_by_label(setting)).to_be_checked()
    ana.is_accessible()
    ana.tap("Close")
    room.post("round", target=CHIP)
    for hint in ("Shortest way: 3 moves", "Robots that move:", "First move:"):
        expect(ben.page.get_by_text(hint)).to_be_hidden()
        ana.tap("Hint")
        ben.tap("I agree")
        ben.shows(hint)

    room.post("bids", player=1, moves=4)
    room.post("hourglass/end")
    for robot, direction in [("green", "left"), *(("red", direction) for direction in WAY)]:
        room.post("try/move", robot=robot, direction=direction)
    ana.shows("There was a way 1 move shorter.")
    trails = ana.page.locator("figure", has_text="Shortest: 3 moves").locator(".trail")
    expect(trails).to_have_count(3)
    ana.tap("Play again")
    expect(trails).not_to_have_count(3)
    ben.is_accessible()


def test_a_handicap_holds_back_the_numbers(room):
    ana = room.phone("Ana")
    ana.tap_player("Ana")
    ana.page.get_by_label("Wait before bidding").select_option("120")
    ana.is_accessible()
    ana.tap("Close")
    room.wait_for(lambda state: state["players"][0]["delay"] == 120)
    room.post("round", target=CHIP)
    ana.shows("You may bid in")
    expect(ana.button("5")).to_be_disabled()


def test_practice_is_against_the_clock(laid_room):
    laid_room.post("settings", settings={"practice": True})
    ana = laid_room.phone("Ana")
    laid_room.post("round", target=CHIP)
    expect(ana.page.get_by_role("timer")).to_be_visible()
    ana.tap("3")
    for count, direction in enumerate(WAY):
        expect(ana.page.locator(".counter b")).to_have_text(str(count))
        ana.tap(direction)
    ana.shows("Found in")
