"""Several phones tap the same control, and the game goes on as if one had.

A later finger lands where the control was, whatever has taken its place. The phones' clocks stand still
and are moved on by the gap, so the test holds on a busy machine. The first tap's result is on the later
phone for the whole gap, which is the worst case.
"""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.web.tables import CHIP, ROBOTS, WAY, wait_until

GAPS_MS = [200, 500, 1000]
AT_LEISURE_MS = 1500
BRING_INTO_REACH = """(control) => {
    document.querySelector(".toast")?.click();
    control.scrollIntoView({block: "nearest"});
    const {x, y, width, height} = control.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""


def stop_clock(page):
    page.clock.install(time=0)
    # The clock runs between these two calls, and cannot be paused at a time that has passed.
    page.clock.pause_at(3600)


def evening(room):
    """Sets each scene, and yields the controls to tap in it. The last of each is the one that all tap."""
    room.post("settings", settings={"chips_to_win": 2, "hints": True})
    cleo, dan = room.join("Cleo", "Dan")
    yield ["Draw a chip"]
    if room.state["chip"] != {"color": "red", "shape": "square"}:
        room.post("position", target=CHIP)
    yield ["Hint"]
    yield ["Got it!"]
    yield ["Cancel the hourglass"]
    room.post("button")
    yield ["I pressed"]
    for player, moves in ((1, 7), (2, 8), (cleo, 5), (dan, 6)):
        room.post("bids", player=player, moves=moves)
    yield ["Undo"]
    yield ["Redo"]
    yield ["Menu", "Pause"]
    yield ["Play on"]
    for player in (1, 2):
        room.post("hourglass/end", player=player)
    yield ["All agree: end the bidding"]
    yield ["It failed"]
    yield ["Dan gives up"]
    yield ["down"]
    yield ["up"]
    yield ["The robots are back"]
    yield ["It counts"]
    yield ["It was someone else", "Cleo"]
    yield ["Choose the chip", "the vortex"]
    room.switch_camera_on()
    room.post("position", robots=ROBOTS, cell=[13, 1])
    room.show(WAY)
    yield ["Dan"]
    room.post("round", target="blue-square")
    for player, moves in ((dan, 3), (cleo, 4)):
        room.post("bids", player=player, moves=moves)
    room.post("hourglass/end")
    room.show(["down", "right"], end=None)
    yield ["It failed"]
    yield ["The robots are back"]
    yield ["It counts"]
    yield ["Rematch"]
    room.post("round", target=CHIP)
    room.post("round/award", player=dan)
    yield ["Menu", "End the game", "Go ahead"]


def game_shown(room):
    """All that the pages are told, but for its revision."""
    return {**room.state, "revision": None}


def aim(phone, labels):
    """Taps up to the last control, and returns where that one is."""
    for label in labels:
        phone.catch_up()
        control = phone.button(label).last
        control.wait_for()
        phone.page.clock.run_for(AT_LEISURE_MS)
        spot = control.evaluate(BRING_INTO_REACH)
        if label is not labels[-1]:
            phone.page.mouse.click(*spot)
    return spot


@contextmanager
def held_back(phone):
    """The phone's command is sent at the end of the block."""
    phone.page.evaluate("() => { window.heldUntil = new Promise((resolve) => (window.release = resolve)); }")
    yield lambda: wait_until(lambda: phone.page.evaluate("postsUnderWay"))
    phone.page.evaluate("release()")


def phone_of(room, name):
    phone = room.screen(guarded=True, prepare=stop_clock)
    phone.page.get_by_text("I am already playing").click()
    phone.page.locator(".join").get_by_role("button", name=name).click()
    return phone


def test_the_game_goes_on_as_if_one_had_tapped(laid_room):
    """Ana taps first. Ben has a phone for each gap, and one that taps at the same moment as hers."""
    room = laid_room
    room.join("Ana", "Ben")
    ana, at_once = phone_of(room, "Ana"), phone_of(room, "Ben")
    later = {gap_ms: phone_of(room, "Ben") for gap_ms in GAPS_MS}
    phases = set()
    for labels in evening(room):
        spots = {phone: aim(phone, labels) for phone in (ana, at_once, *later.values())}
        step = room.state["step"]
        with held_back(at_once) as wait_until_sent:
            at_once.page.mouse.click(*spots[at_once])
            wait_until_sent()
            ana.page.mouse.click(*spots[ana])
            room.wait_for(lambda state, step=step: state["step"] != step)
            after_one_tap = game_shown(room)
        phases.add(after_one_tap["phase"])
        expect(at_once.page.locator(".toast"), str(labels)).to_contain_text("Ana")
        assert game_shown(room) == after_one_tap, labels

        for gap_ms, ben in later.items():
            ben.catch_up()
            ben.page.clock.run_for(gap_ms)
            ben.page.mouse.click(*spots[ben])
            ben.catch_up()
            if len(labels) > 1:
                ben.page.keyboard.press("Escape")  # The sheet that he had opened himself.
            # One opened by the stray tap would be a tap that was not ignored.
            expect(ben.page.get_by_role("dialog"), f"{labels}, {gap_ms} ms").to_be_hidden()
            assert game_shown(room) == after_one_tap, (labels, gap_ms)

    assert phases == {"thinking", "bidding", "demonstrating", "resetting", "between", "finished", "setup"}
    told = {"The table says that the try failed.", "Ana pressed."}
    for ben in later.values():
        assert {f"Just before your tap: {step} (Ana)" for step in told} <= set(ben.toasts)


def test_another_players_bid_never_holds_back_the_numbers(room):
    ana = room.phone("Ana", guarded=True, prepare=stop_clock)
    [ben] = room.join("Ben")
    room.post("round", target=CHIP)
    spot = aim(ana, ["6"])
    room.post("bids", player=ben, moves=9)
    ana.catch_up()
    ana.page.mouse.click(*spot)
    ana.shows_bids("6 Ana", "9 Ben")


def test_a_finger_on_its_way_to_a_number_at_the_buzzer_decides_nothing(room):
    ana = room.phone("Ana", guarded=True, prepare=stop_clock)
    room.bid(9)
    aim(ana, ["9"])
    room.wait(60)
    ana.shows("Your turn!")
    ana.button("It failed").click(force=True)
    ana.shows("Just before your tap:")
    assert room.state["tries"] == []


def test_a_finger_that_rests_on_a_control_answers_what_it_came_down_on(room):
    ana = room.phone("Ana", guarded=True, prepare=stop_clock)
    room.join("Ben", "Cleo")
    room.begin_try(7, 5, 6)
    ana.page.mouse.move(*aim(ana, ["It failed"]))
    ana.page.mouse.down()
    room.post("verdict", success=False)
    aim(ana, ["It failed"])
    ana.page.mouse.up()
    expect(ana.page.locator(".toast")).to_be_visible()
    assert len(room.state["tries"]) == 1


def test_a_lagging_phone_does_not_undo_a_step_that_it_never_showed(room):
    ana = room.phone("Ana")
    [ben] = room.join("Ben")
    room.bid(8)
    ana.shows_bids("8 Ana")
    with held_back(ana) as wait_until_sent:
        ana.tap("Undo")
        wait_until_sent()
        room.post("bids", player=ben, moves=6, by=ben)
    expect(ana.page.locator(".toast")).to_contain_text("Ben")
    ana.shows_bids("6 Ben", "8 Ana")
