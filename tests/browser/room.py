"""A table with screens round it. Screens are worked only through what a player can see."""

import time

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from engine import reasons
from engine.game.events import CameraChanged, ShowingSeen, SurroundingsChanged
from engine.game.requests import read_request
from engine.game.transition import expectation
from engine.moves import Move, slide
from engine.pieces import Color, Direction
from engine.showings import End, Showing
from referee.loop.inbox import Reply
from tests.support.camera_phone import HOST
from tests.web.tables import CHIP, wait_until
from web.routes.game import COMMANDS

PATIENCE_MS = 60_000
PHONE = {"width": 390, "height": 720}
TELEVISION = {"width": 1280, "height": 720}
SMALL_PHONE = {"width": 320, "height": 568}

NO_GUARD = """addEventListener("DOMContentLoaded", () => {
    document.documentElement.style.setProperty("--guard-ms", "0");
})"""
RECORD_POSTS_AND_TOASTS = """
    Object.assign(window, {postsUnderWay: 0, toasts: []});
    const realFetch = fetch;
    window.fetch = async (url, options) => {
        const posts = Number(options?.method === "POST");
        postsUnderWay += posts;
        if (posts && window.heldUntil) await heldUntil;
        try { return await realFetch(url, options); } finally { postsUnderWay -= posts; }
    };
    new MutationObserver(() => {
        const text = document.querySelector(".toast:not(.offline)")?.textContent;
        if (text && text !== toasts.at(-1)) toasts.push(text);
    }).observe(document, {childList: true, subtree: true});
"""


class Clock:
    """Stands still, so that no test races the hourglass or the three seconds for a correction."""

    def __init__(self):
        self.now = time.monotonic()

    def __call__(self):
        return self.now


class Room:
    def __init__(self, browser, service, clock=None):
        self.service, self._browser, self._clock = service, browser, clock
        self._contexts, self._faults = [], []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for context in self._contexts:
            context.close()
        assert self._faults == []

    @property
    def state(self):
        return self.service.state()

    def wait_for(self, is_true):
        return wait_until(lambda: is_true(self.state), PATIENCE_MS / 1000)

    def post(self, path, **body):
        """Set the scene without a screen."""
        return self.service.submit(read_request(COMMANDS[f"/{path}"], body))

    def wait(self, seconds):
        """Move the referee's stopped clock on."""
        self._clock.now += seconds
        self.service.loop.post(SurroundingsChanged())

    def join(self, *names):
        return [self.post("players", name=name)["id"] for name in names]

    def bid(self, *moves, chip=CHIP):
        """Start a round, in which the players bid these numbers in the order of their joining."""
        self.post("round", target=chip)
        for player, number in zip(self.state["players"], moves, strict=False):
            self.post("bids", player=player["id"], moves=number)

    def begin_try(self, *moves, chip=CHIP):
        self.bid(*moves, chip=chip)
        self.post("hourglass/end")

    def win_round(self, *moves, chip=CHIP):
        self.begin_try(*moves, chip=chip)
        self.post("verdict", success=True)

    def switch_camera_on(self):
        """From now on the game expects showings, which `show` reports in the camera's place."""
        self.service.loop.post(CameraChanged(sees_board=True))

    def show(self, directions, end=End.TARGET, side=None, verdict=None, name=None):
        """Report that red was slid these ways. With no `end` the showing stays open."""
        watch = wait_until(lambda: expectation(self.service.loop.session).watch)
        robots, moves = dict(watch.puzzle.robots), []
        for direction in map(Direction, directions):
            path = slide(watch.puzzle.board, robots, Color.RED, direction).path
            moves.append(Move(Color.RED, direction, path[0], path[-1]))
            robots[Color.RED] = path[-1]
        verdicts = {End.TARGET: reasons.success(moves), End.PUT_BACK: reasons.gave_up(moves)}
        begun_at = self._clock.now + 0.1
        self._clock.now = now = begun_at + 1
        showing = Showing(
            id=f"{watch.id}-{name or round(now * 10)}",
            begun_at=begun_at,
            moved_at=now,
            moves=tuple(moves),
            verdict=verdict or verdicts.get(end),
            spent=len(moves) - (end is End.TARGET),
            end=end,
            ended_at=end and now,
            side=side,
        )
        taken = Reply()
        self.service.loop.post(ShowingSeen(watch, showing), taken)
        taken.result(PATIENCE_MS / 1000)

    def screen(self, path="/", size=PHONE, with_code=True, guarded=False, port=None, prepare=None, **options):
        """Unless `guarded`, controls take a tap as soon as they appear. `prepare` gets the empty page."""
        context = self._browser.new_context(**{"viewport": size, "reduced_motion": "reduce", **options})
        self._contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(RECORD_POSTS_AND_TOASTS)
        if not guarded:
            context.add_init_script(NO_GUARD)
        page = context.new_page()
        page.on("pageerror", lambda error: self._faults.append(error.stack))
        page.on("console", self._note_complaint)
        if prepare:
            prepare(page)
        query = f"{'&' if '?' in path else '?'}code={self.service.access.table_code}" if with_code else ""
        page.goto(f"http://{HOST}:{port or self.service.port}{path}{query}")
        return Screen(page, self)

    def _note_complaint(self, said):
        if "Content Security" in said.text or "bad request" in said.text:
            self._faults.append(said.text)

    def phone(self, name, **options):
        phone = self.screen(**options)
        phone.page.locator(".join input").fill(name)
        phone.page.keyboard.press("Enter")
        expect(phone.page.locator(".join")).to_be_hidden()
        return phone

    def television(self, **options):
        return self.screen("/table", TELEVISION, **options)

    def pin(self, number):
        return self.service.panel.pin_factory.pin(number)

    def press_button(self, number=17):
        self.pin(number).drive_low()
        time.sleep(0.08)
        self.pin(number).drive_high()

    def turn_up_chip(self):
        """Returns the length of the way that the simulated player knows."""
        before = self.state["round"]
        self.service.simulate("next_chip")
        return self.wait_for(lambda state: state["round"] > before and state["simulation"]["moves"])


class Screen:
    def __init__(self, page, room):
        self.page, self._room = page, room

    @property
    def toasts(self):
        """Every message that has popped up since the page was loaded."""
        return self.page.evaluate("toasts")

    def catch_up(self):
        """Wait until its requests are answered, and it shows the referee's newest state."""
        wait_until(lambda: self.page.evaluate("postsUnderWay") == 0)
        shown = "import('/static/core/store.js').then((store) => store.screen.state?.revision ?? -1)"
        newest = self._room.state["revision"]
        wait_until(lambda: self.page.evaluate(shown) >= newest)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, *names):
        for name in names:
            self.button(name).first.click()

    def tap_player(self, name):
        self.page.locator(".player", has_text=name).click()

    def tap_board(self, x, y, size=16):
        """In cells, as the board is shown on this screen."""
        board = self.page.get_by_role("application").last
        board.scroll_into_view_if_needed()
        box = board.locator(".floor").bounding_box()
        self.page.mouse.click(box["x"] + box["width"] * x / size, box["y"] + box["height"] * y / size)

    def shows(self, text):
        expect(self.page.locator(".page, .sheet, .toasts, .gate").get_by_text(text).first).to_be_visible()

    def shows_bids(self, *bids):
        expect(self.page.locator(".bid")).to_contain_text(list(bids))
        expect(self.page.locator(".bid")).to_have_count(len(bids))

    def shows_scores(self, *chips):
        expect(self.page.locator(".player .chips")).to_have_text([str(count) for count in chips])

    def is_accessible(self):
        """Nothing serious for axe-core, and nothing wider than the screen."""
        found = Axe().run(self.page).response["violations"]
        serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
        assert not serious, [(fault["id"], node["html"]) for fault in serious for node in fault["nodes"]]
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        for table in self.page.locator("table").all():
            box = table.bounding_box()
            assert box["x"] + box["width"] <= self.page.viewport_size["width"]
