"""Spoken announcements through espeak-ng, one at a time."""

import os
import queue
import shutil
import subprocess
import threading
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from hardware.errors import HardwareError

SOUND_CARDS = Path("/proc/asound")

_MOST_WAITING = 3
_MOST_CHARACTERS = 300
_LONGEST_SECONDS = 30


def plain_text(text: str) -> str:
    """Names come from guests, and espeak-ng obeys control characters and [[phonemes]]."""
    kept = (" " if letter in "[]<>" or unicodedata.category(letter)[0] == "C" else letter for letter in text)
    return " ".join("".join(kept).split())[:_MOST_CHARACTERS]


def _environment() -> dict[str, str]:
    """Prefer a USB speaker: a Pi's first sound card is an HDMI socket or a jack with nothing in it."""
    playing = (device.parent for device in sorted(SOUND_CARDS.glob("card[0-9]*/pcm*p")))
    usb = [card.name.removeprefix("card") for card in playing if (card / "usbid").exists()]
    return ({"ALSA_CARD": usb[0]} if usb else {}) | dict(os.environ)


class Speaker:
    def __init__(self, language: str, report: Callable[[str | None], None]) -> None:
        """After each announcement `report` gets what went wrong, or None."""
        if (program := shutil.which("espeak-ng")) is None:
            raise HardwareError("no_espeak", "espeak-ng is missing. Run `sudo apt install espeak-ng`.")
        # The text goes in by the pipe, so nothing in it can be an option. "-b 1" says that it is UTF-8.
        self._command = [program, "-v", language, "-b", "1", "--stdin"]
        self._report = report
        self._waiting: queue.Queue[str | None] = queue.Queue()
        self._lock = threading.Lock()
        self._speaking: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="speech", daemon=True)
        self._thread.start()

    def say(self, text: str) -> None:
        """Old news gives way when too much is waiting."""
        if self._waiting.qsize() >= _MOST_WAITING:
            with suppress(queue.Empty):
                self._waiting.get_nowait()
                self._waiting.task_done()
        self._waiting.put(plain_text(text))

    def wait(self) -> None:
        self._waiting.join()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._speaking is not None:
                self._speaking.kill()
        self._waiting.put(None)
        self._thread.join()

    def _run(self) -> None:
        while (text := self._waiting.get()) is not None:
            try:
                problem = self._speak(text)
            except OSError as error:
                problem = f"espeak-ng does not start: {error}"
            if not self._closed:
                self._report(problem)
            self._waiting.task_done()

    def _speak(self, text: str) -> str | None:
        with self._lock:
            if self._closed:
                return None
            self._speaking = child = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env=_environment(),
            )
        try:
            complaints = child.communicate(text.encode(), _LONGEST_SECONDS)[1].decode(errors="replace")
        except subprocess.TimeoutExpired:
            child.kill()
            child.communicate()
            return "espeak-ng does not finish."
        # With no sound card it complains, but exits as if all were well.
        errors = [line for line in complaints.splitlines() if line.lower().startswith("error")]
        if child.returncode or errors:
            cause = errors[-1] if errors else f"exit code {child.returncode}"
            return f"espeak-ng cannot speak ({cause}). Is a speaker plugged in?"
        return None
