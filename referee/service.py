"""The running referee: the web server, who may reach it, and the table that it serves.

A table's camera, language and sound are fixed while it is open. To change one, the service closes the table
and opens another, as a restart would, while the pages stay connected. The demo, the tests and the Pi differ
only in their camera and their pins.
"""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from threading import Event, RLock
from typing import Any, Self

import web
from engine.errors import RefereeError, RefusedError
from engine.game import commands
from engine.notation import Json
from engine.phrases import say
from hardware.cameras import Camera
from hardware.errors import HardwareError
from hardware.panel import Panel
from hardware.systemd import Notifier, can_power_off, power_off
from referee.access.guests import Access
from referee.access.owner import Owner
from referee.camera.choice import open_real_camera
from referee.camera.phone import PhoneCamera
from referee.demo.player import Demo
from referee.loop.game_loop import GameLoop
from referee.loop.table import Table
from referee.settings import Settings

SIMULATED_FOLDER = "simulated"
"""Inside the data folder. Simulated games stay out of the real table's history."""

_PHONE_FRAME_RATE = 15  # the least that a phone sends; of 30 a second, the judge takes only every other

log = logging.getLogger(__name__)


class Service:
    """Runs from `with Service(settings)` to the end of the block. It is the pages' `web.Backend`."""

    def __init__(
        self,
        settings: Settings,
        *,
        require_code: bool = False,
        clock: Callable[[], float] = time.monotonic,
        demo: Demo | None = None,
        home: Path | None = None,
    ) -> None:
        """`demo` replaces the usual simulated table, if the settings ask for one.

        `home` holds the table code, the PIN and the real games. It is the settings' data folder unless given.
        """
        self.stopping = Event()
        """Set when the host asks to shut down."""
        self.require_code = require_code
        self.phone = PhoneCamera()
        self.home = home or settings.server.data
        self._chosen_source = settings.camera_source
        """The owner's camera, for which a phone may be standing in."""
        self._clock = clock
        self._reopening = RLock()
        notifier = Notifier()
        with ExitStack() as parts:
            self.table = self._open_table(settings, demo=demo)
            parts.callback(self._close_table)
            self.access = Access(self.home, settings.server.host)
            self.owner = Owner(self)
            self.server = web.Server(self)
            parts.callback(self.server.stop)
            self.table.start()
            self.port = self.access.listen(self.server, settings.server.port)
            notifier.ready()
            parts.callback(notifier.stopping)
            self._parts = parts.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._parts.close()

    @property
    def loop(self) -> GameLoop:
        return self.table.loop

    @property
    def panel(self) -> Panel:
        return self.table.panel

    def state(self) -> Json:
        return self.loop.state()

    def wait_for_change(self, revision: int, timeout: float) -> int:
        return self.loop.wait_for_change(revision, timeout)

    def submit(self, request: commands.Request) -> Json:
        with self._reopening:
            loop = self.loop
        return loop.submit(request)

    def simulate(self, action: str) -> None:
        table = self.table
        if table.demo is None:
            raise RefusedError("not_simulated", say("This is a real table, so nothing is simulated."))
        table.demo.act(action)
        table.inbox.nudge()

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

    def claim_camera(self, device: str | None, take_over: bool) -> Json:
        """Let a phone stand in for the table's camera, until it stops or the referee does."""
        with self._reopening:
            camera = self.table.camera.describe()
            if camera["source"] == "attached" and camera["state"] == "ready" and not take_over:
                question = say("The table's own camera sees the board. Use this phone instead?")
                raise RefusedError("camera_taken", question)
            self._reopen(camera_source="phone")
            options = self.table.settings.camera
            return {
                "token": self.phone.claim(device, take_over),
                "resolution": options.resolution,
                "frame_rate": min(options.frame_rate, _PHONE_FRAME_RATE),
            }

    def release_camera(self, token: str | None) -> None:
        """Go back to the owner's camera. Once the phone has fallen silent, anyone may."""
        with self._reopening:
            if self.phone.is_sending:
                self.phone.require_holder(token)
            self.phone.release()
            # A real game goes on without a camera, rather than give way to the simulated one.
            source = "none" if self._chosen_source == "simulated" else self._chosen_source
            if self.table.settings.camera_source == "phone":
                self._reopen(camera_source=source)

    def apply_settings(self, **changes: Any) -> None:
        """Make the owner's changes, given as fields of `Settings`."""
        with self._reopening:
            self._reopen(**changes)
            self._chosen_source = changes.get("camera_source", self._chosen_source)

    def _reopen(self, **changes: Any) -> None:
        """Put a table with these changes in place of the present one, which comes back if that fails."""
        earlier = self.table
        settings = replace(earlier.settings, **changes)
        if settings == earlier.settings:
            return
        changes_kind = bool(earlier.demo) != (settings.camera_source == "simulated")
        if changes_kind:
            folder = self.home if earlier.demo else self.home / SIMULATED_FOLDER
            settings = settings.with_server(data=folder)
        earlier.close()
        try:
            self._start_table(settings, earlier)
        except RefereeError:
            self._start_table(earlier.settings, earlier)
            raise
        if changes_kind and settings.server.data == earlier.settings.server.data:
            # `--data` has put the simulated game in the real games' folder.
            self.submit(commands.Request(commands.NewGame(keep_players=False)))
        if settings.camera_source != "phone":
            self.phone.release()

    def _start_table(self, settings: Settings, earlier: Table) -> None:
        table = self._open_table(settings, earlier)
        table.start()
        self.table = table

    def _open_table(
        self, settings: Settings, earlier: Table | None = None, demo: Demo | None = None
    ) -> Table:
        source: Camera | Demo | None = open_real_camera(settings)
        if settings.camera_source == "simulated":
            source = demo or Demo()
        elif settings.camera_source == "phone":
            source = self.phone
        return Table(settings, source, self._clock, self.shut_down, earlier)

    def _close_table(self) -> None:
        with self._reopening:
            self.table.close()
