"""Puts a whole table together. The demo, the tests and the Pi differ only in their camera and their pins."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from threading import Event
from typing import Self

import web
from engine.errors import InputError, RefusedError
from engine.game import commands
from engine.game.events import Tick
from engine.game.transition import expectation
from engine.notation import Json
from engine.phrases import Phrase, say
from hardware.cameras import Camera, open_camera
from hardware.errors import HardwareError
from hardware.notify import Notifier
from hardware.panel import Panel
from hardware.power import can_power_off, power_off
from referee.demo import Demo
from referee.journal import Journal
from referee.settings import Settings
from referee.table.access import Access
from referee.table.game_settings import apply_edited_settings
from referee.table.history import History
from referee.table.loop import GameLoop
from referee.table.panel_link import PanelLink
from referee.table.sight import Sight
from referee.table.solver_link import SolverLink
from web.table import Backend
from web.translations import catalogue

log = logging.getLogger(__name__)


class Service:
    """A running table, from `with Service(settings)` to the end of the block."""

    def __init__(
        self,
        settings: Settings,
        *,
        require_code: bool = False,
        clock: Callable[[], float] = time.monotonic,
        camera: Camera | None = None,
        demo: Demo | None = None,
        credentials_folder: Path | None = None,
    ) -> None:
        """`camera` replaces the one that the settings name, and `demo` the usual simulated table.

        The table code and the PIN are in the data folder, unless `credentials_folder` is given.
        """
        self.stopping = Event()
        """Set when the host asks to shut down."""
        self._settings, self._demo = settings, demo
        with ExitStack() as parts:
            self._journal = Journal(settings.server.data)
            parts.callback(self._journal.close)
            self.loop = GameLoop(self._journal, clock)
            self._connect_panel(parts, clock)
            solver = SolverLink(self.loop.post)
            parts.callback(solver.close)
            self.sight = Sight(
                camera or self._open_camera(parts), self.loop, settings.server.data, solver.suspended
            )
            notifier = Notifier()
            self.loop.followers += [self.sight.follow, solver.follow, lambda *_: notifier.alive()]
            self.loop.surroundings = self._surroundings
            self.access = Access(credentials_folder or settings.server.data, settings.server.host)
            self.history = History(self._journal, lambda: self.loop.session.game, self.sight.keep_replays)
            server = self._bind(
                Backend(self, self.sight, self.history, self.access, require_code, settings.language)
            )
            self.port = self.access.port = server.port
            self.loop.start()
            parts.callback(self.loop.stop)
            parts.callback(self._pause_hourglass)
            apply_edited_settings(settings.game_table, self._journal, self.loop)
            self.sight.start()
            parts.callback(self.sight.stop)
            server.start()
            parts.callback(server.stop)
            notifier.ready()
            parts.callback(notifier.stopping)
            self._parts = parts.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._parts.close()

    def state(self) -> Json:
        return self.loop.state()

    def wait_for_change(self, revision: int, timeout: float) -> int:
        return self.loop.wait_for_change(revision, timeout)

    def submit(self, request: commands.Request) -> Json:
        return self.loop.submit(request)

    def simulate(self, action: str) -> None:
        if self._demo is None:
            raise RefusedError("not_simulated", say("This is a real table, so nothing is simulated."))
        self._demo.act(action)

    def shut_down(self) -> None:
        """The installed service switches the Pi off. Started by hand, only the referee ends."""
        if not can_power_off():
            self.stopping.set()
            return
        try:
            power_off()
        except HardwareError as error:
            log.error("%s", error)
            raise RefusedError(error.code, say("The Pi could not be switched off.")) from error

    def _connect_panel(self, parts: ExitStack, clock: Callable[[], float]) -> None:
        settings = self._settings
        make_panel = partial(
            Panel, pins=settings.pins, sound=settings.sound, language=settings.language, clock=clock
        )
        self._panel_link = link = PanelLink(make_panel, catalogue(settings.language))
        link.post, link.shut_down = self.loop.post, self.shut_down
        self.panel = link.panel
        self.panel.start()
        parts.callback(self.panel.close)
        self.loop.followers += [
            link.follow,
            lambda *_: link.signal(self.sight.describe()["state"], self.loop.session),
        ]

    def _open_camera(self, parts: ExitStack) -> Camera | None:
        source = self._settings.camera_source
        if source == "none":
            return None
        if source == "simulated":
            demo = self._demo = self._demo or Demo()
            demo.on_change = lambda: self.loop.post(Tick())
            self.loop.followers.append(
                lambda _, __, now: demo.follow(now.session.game, expectation(now.session))
            )
            return demo.camera
        try:
            camera = open_camera(source, self._settings.camera)
        except HardwareError as error:
            raise InputError(error.code, str(error)) from error
        parts.callback(camera.close)
        return camera

    def _bind(self, backend: Backend) -> web.Server:
        host, port = self._settings.server.host, self._settings.server.port
        try:
            return web.Server(backend, host, port)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            message = f"Cannot listen on {host}, port {port}: {cause}. Choose another with --host or --port."
            raise InputError("cannot_listen", message) from error

    def _pause_hourglass(self) -> None:
        """This stores the exact time left. After a power cut it is the time left at the last step."""
        playing = self.loop.session.game.open_round
        if playing and playing.hourglass:
            self.loop.submit(commands.Request(commands.SetPaused()))

    def _surroundings(self) -> Json:
        unsaved = say("The game cannot be saved: the disk is full or read-only. You can play on.")
        warnings: dict[str, Phrase | None] = {
            "not_saved": None if self._journal.saved else unsaved,
            "journal_recovered": self._journal.warning,
            "bad_face": self.sight.own_faces.warning,
        }
        if self.panel.problems:
            warnings["panel"] = say("The button, buzzer or lights have a fault. Run: referee doctor")
        return {
            "camera": self.sight.describe(),
            "warnings": [{"code": code, "message": message} for code, message in warnings.items() if message],
            "cues": list(self._panel_link.cues),
            "simulation": self._demo and self._demo.describe(),
        }
