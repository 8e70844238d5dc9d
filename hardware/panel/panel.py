"""Everything on the table but the camera, behind one object that never blocks and never raises."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from gpiozero import DigitalInputDevice, Factory

from hardware.machine import is_raspberry_pi
from hardware.panel import lights
from hardware.panel.buttons import Contact, Held, Hold, Press
from hardware.panel.lights import Display, Status
from hardware.panel.options import BuzzerKind, Pins, SoundOptions, Volume
from hardware.panel.outputs import Buzzer, Leds
from hardware.panel.pins import mock_pins, real_pins
from hardware.panel.ring import Ring
from hardware.panel.sounds import ESSENTIAL, Playlist, Sound, Tone
from hardware.panel.speech import Speaker

log = logging.getLogger(__name__)

_STEP_SECONDS = 0.025
# lgpio reports a level only once it has lasted this long. That stops spikes on a long wire; bounces are left
# to `Contact`, since waiting them out would delay the press.
_SPIKE_SECONDS = 0.001
_QUIET_ACTIVE_SECONDS = 0.02
_LAST_SOUND_SECONDS = 1.5


class Panel:
    """Any part may be missing or fail: it is then named in `problems`, and the others go on.

    `on_event` is called from other threads, and should only put the event on a queue. Call `start`, or, with
    a `clock` of your own, `step` whenever it has moved. Off a Pi, `pin_factory` is `mock_pins()`.
    """

    def __init__(
        self,
        on_event: Callable[[Press | Held], None],
        pins: Pins | None = None,
        sound: SoundOptions | None = None,
        language: str = "en",
        *,
        clock: Callable[[], float] = time.monotonic,
        pin_factory: Factory | None = None,
    ) -> None:
        self._on_event, self._clock = on_event, clock
        self._sound = sound or SoundOptions()
        self.volume = self._sound.volume
        self._lock = threading.Condition()
        self._problems: dict[str, str] = {}
        self._parts: dict[str, Any] = {}
        self._written: dict[str, tuple[Any, ...]] = {}
        self._contacts: list[Contact] = []
        self._playlist = Playlist()
        self._display: Display | None = None
        self._status, self._status_since = Status.STARTING, clock()
        self._thread = threading.Thread(target=self._run, name="panel", daemon=True)
        self._closed = False
        self.pin_factory: Any = pin_factory
        if pin_factory is None:
            with self._reporting("pins"):
                self.pin_factory = real_pins() if is_raspberry_pi() else mock_pins(clock)
        self._connect(pins or Pins(), language)

    @property
    def problems(self) -> dict[str, str]:
        """What is wrong, in English, by part: pins, button, seat N, buzzer, status_led, bar, ring, speech."""
        with self._lock:
            return dict(self._problems)

    def start(self) -> None:
        """Signal that the referee is starting, and keep time from now on."""
        self.play(Sound.STARTING)
        self._thread.start()

    def play(self, sound: Sound) -> None:
        """Begin before returning, unless another sound must end first; see `sounds.py` for which cut in."""
        with self._lock:
            now = self._clock()
            self._playlist.add(sound, now)
            self._drive_buzzer(now)
            self._lock.notify()

    def show(self, display: Display | None) -> None:
        """None gives the bar and the ring back to the status."""
        with self._lock:
            self._display = display
            self._lock.notify()

    def signal(self, status: Status, *, sound: bool = True) -> None:
        """Show the status, and sound it if it is new."""
        with self._lock:
            if status is not self._status:
                self._status, self._status_since = status, self._clock()
                if sound:
                    self.play(Sound(status.value))

    def arm(self, press: Press, *holds: Hold) -> None:
        """Say which holds this press may become, in place of any said before. Only those warn and report."""
        with self._lock:
            for contact in self._contacts:
                contact.arm(press, set(holds))

    def speak(self, text: str) -> None:
        if (speaker := self._parts.get("speech")) and self.volume is Volume.NORMAL:
            speaker.say(text)

    def wait_for_speech(self) -> None:
        """The one call that blocks, for `referee doctor`."""
        if speaker := self._parts.get("speech"):
            speaker.wait()

    def step(self) -> float:
        """Do what is due, and return the time by which to call again."""
        with self._lock:
            now = self._clock()
            holds = [held for contact in self._contacts for held in contact.take_holds(now)]
            if holds:
                self._playlist.add(Sound.HELD, now)
            elif self._playlist.is_free(now) and any(contact.is_warning(now) for contact in self._contacts):
                self._playlist.add(Sound.HOLD_WARNING, now)
            self._drive_buzzer(now)
            self._drive_lights(now)
            changes = [contact.next_change(now) for contact in self._contacts]
            due = min(now + _STEP_SECONDS, self._playlist.next_change(now), *changes)
        for held in holds:
            self._tell(held)
        return due

    def close(self) -> None:
        """Let the last sound end, so that a shutdown is heard, and leave everything dark and silent."""
        deadline = time.monotonic() + _LAST_SOUND_SECONDS
        while (
            self._thread.is_alive()
            and self.volume is not Volume.OFF
            and time.monotonic() < deadline
            and not self._playlist.is_free(self._clock())
        ):
            time.sleep(_STEP_SECONDS)
        with self._lock:
            self._closed = True
            self._write("buzzer", None, False)
            for name in ("status_led", "bar"):
                if part := self._parts.get(name):
                    self._write(name, [lights.BLACK] * part.size)
            parts, self._parts = self._parts, {}
            self._lock.notify()
        if self._thread.is_alive():
            self._thread.join()
        for name, part in parts.items():
            with self._reporting(name):
                part.close()

    def _connect(self, pins: Pins, language: str) -> None:
        builders: dict[str, Callable[[], Any]] = {}
        if (factory := self.pin_factory) is not None:
            if pins.buzzer is not None:
                builders["buzzer"] = partial(Buzzer, pins.buzzer, self._sound, factory)
            if pins.status_led is not None:
                builders["status_led"] = partial(Leds, [pins.status_led], factory)
            if pins.bar:
                builders["bar"] = partial(Leds, pins.bar, factory)
            for seat, pin in [(None, pins.button), *enumerate(pins.seats, 1)]:
                if pin is not None:
                    builders[_button_name(seat)] = partial(self._connect_button, seat, pin)
        if pins.ring_pixels:
            builders["ring"] = partial(Ring, pins.ring_pixels, pins.ring_brightness)
        if self._sound.speech:
            builders["speech"] = partial(Speaker, language, partial(self._report, "speech"), self._clock)
        for name, build in builders.items():
            with self._reporting(name):
                self._parts[name] = build()

    def _connect_button(self, seat: int | None, pin: int) -> DigitalInputDevice:
        contact, name = Contact(seat), _button_name(seat)

        def went_down() -> None:
            with self._lock:
                press = contact.close(self._clock())
            if press is not None:
                self._tell(press)

        def went_up() -> None:
            with self._lock:
                contact.open(self._clock())
                self._report(name, None)

        device = DigitalInputDevice(
            pin, pull_up=True, bounce_time=_SPIKE_SECONDS, pin_factory=self.pin_factory
        )
        device.when_activated, device.when_deactivated = went_down, went_up
        if device.is_active:
            self._report(name, f"GPIO {pin} is held down. Wire the switch's COM and NO contacts, not NC.")
        self._contacts.append(contact)
        return device

    def _run(self) -> None:
        while not self._closed:
            due = self.step()
            with self._lock:
                # A sound may have been added since.
                now = self._clock()
                self._lock.wait(max(0.0, min(due, self._playlist.next_change(now)) - now))

    def _drive_buzzer(self, now: float) -> None:
        tone = self._playlist.sounding(now)
        if tone is None or not self._is_audible(tone, now):
            self._write("buzzer", None, False)
        else:
            self._write("buzzer", tone.hertz, self.volume is Volume.QUIET or tone.sound is Sound.CHIME)

    def _is_audible(self, tone: Tone, now: float) -> bool:
        if self.volume is not Volume.QUIET:
            return self.volume is Volume.NORMAL
        # An active buzzer cannot play softly, only briefly.
        brief = self._sound.buzzer is BuzzerKind.PASSIVE or now < tone.start + _QUIET_ACTIVE_SECONDS
        return tone.sound in ESSENTIAL and brief

    def _drive_lights(self, now: float) -> None:
        elapsed = now - self._status_since
        lit = lights.status_lit(self._status, elapsed)
        if self._status is Status.READY and self._playlist.sounding(now):
            lit = False  # It winks with every sound, for those who cannot hear it.
        self._write("status_led", [lights.WHITE if lit else lights.BLACK])
        for name in ("bar", "ring"):
            if (part := self._parts.get(name)) is None:
                continue
            if self._display is None:
                self._write(name, lights.status_pixels(self._status, elapsed, part.size))
            else:
                self._write(name, lights.display_pixels(self._display, now, part.size))

    def _write(self, name: str, *values: Any) -> None:
        if (part := self._parts.get(name)) is not None and self._written.get(name) != values:
            self._written[name] = values
            with self._reporting(name):
                part.set(*values)
                self._report(name, None)

    def _tell(self, event: Press | Held) -> None:
        # An exception would end lgpio's only thread for callbacks, and every button with it.
        try:
            self._on_event(event)
        except Exception:
            log.exception("%s was lost", event)

    @contextmanager
    def _reporting(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # lgpio's errors have no narrower base.
            self._report(name, str(error) or type(error).__name__)

    def _report(self, name: str, problem: str | None) -> None:
        with self._lock:
            if problem is None:
                self._problems.pop(name, None)
            elif self._problems.get(name) != problem:
                self._problems[name] = problem
                log.warning("Panel, %s: %s", name, problem)


def _button_name(seat: int | None) -> str:
    return "button" if seat is None else f"seat {seat}"
