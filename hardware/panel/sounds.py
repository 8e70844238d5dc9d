"""The tunes, and which note is due when. They differ in rhythm too, since an active buzzer has one pitch.

The pages have tunes of their own, in web/static/core/sounds.js.
"""

from collections import deque
from enum import StrEnum
from typing import NamedTuple


class Sound(StrEnum):
    START = "start"
    LAST_TEN = "last_ten"
    TIME_UP = "time_up"
    MOVE = "move"
    FAULT = "fault"
    WIN = "win"
    DOUBT = "doubt"
    READY = "ready"
    CHIME = "chime"
    HOLD_WARNING = "hold_warning"
    HELD = "held"
    STARTING = "starting"
    NO_BOARD = "no_board"
    NO_CAMERA = "no_camera"


class Note(NamedTuple):
    hertz: int
    milliseconds: int
    rest: int = 100
    """Milliseconds of silence after it."""


# Small buzzers are loudest from 2 to 3 kHz, and faint under 500 Hz.
G5, C6, E6, G6, C7, E7, G7 = 784, 1047, 1319, 1568, 2093, 2637, 3136

TUNES = {
    Sound.START: (Note(E7, 300),),
    Sound.LAST_TEN: (Note(C7, 70, 130), Note(C7, 70, 130), Note(C7, 70)),
    Sound.TIME_UP: (Note(C7, 1200),),
    Sound.MOVE: (Note(G7, 30),),
    Sound.FAULT: (Note(C6, 350, 80), Note(G5, 600)),
    Sound.WIN: (Note(C6, 90, 40), Note(E6, 90, 40), Note(G6, 90, 40), Note(C7, 90, 40), Note(E7, 450)),
    Sound.DOUBT: (Note(G6, 300, 120), Note(E6, 80, 120), Note(C7, 300)),
    Sound.READY: (Note(G6, 70, 60), Note(C7, 200)),
    Sound.CHIME: (Note(E6, 60, 500), Note(C6, 60)),
    Sound.HOLD_WARNING: (Note(G6, 50, 50),),
    Sound.HELD: (Note(C7, 400, 60), Note(G6, 70, 60), Note(C6, 70)),
    Sound.STARTING: (Note(C6, 120),),
    Sound.NO_BOARD: (Note(E6, 250, 250), Note(E6, 250)),
    Sound.NO_CAMERA: (Note(C6, 250, 250), Note(C6, 250, 250), Note(C6, 250)),
}

# Quiet mode keeps what changes the game, and what warns of it.
ESSENTIAL = frozenset({Sound.START, Sound.TIME_UP, Sound.FAULT, Sound.HOLD_WARNING, Sound.HELD})

# These mark a moment, so they cut in. Others wait their turn: two moves seen at once are two ticks.
_URGENT = frozenset({Sound.START, Sound.TIME_UP, Sound.FAULT, Sound.HELD})
_LONGEST_WAIT_SECONDS = 3.0


class Tone(NamedTuple):
    start: float
    end: float
    hertz: int
    sound: Sound


class Playlist:
    def __init__(self) -> None:
        self._tones: deque[Tone] = deque()
        self._free_at = float("-inf")

    def add(self, sound: Sound, now: float) -> None:
        if sound in _URGENT:
            self._tones.clear()
            self._free_at = now
        start = max(now, self._free_at)
        if start > now + _LONGEST_WAIT_SECONDS:
            return
        for note in TUNES[sound]:
            self._tones.append(Tone(start, start + note.milliseconds / 1000, note.hertz, sound))
            start += (note.milliseconds + note.rest) / 1000
        self._free_at = start

    def is_free(self, now: float) -> bool:
        return now >= self._free_at

    def sounding(self, now: float) -> Tone | None:
        while self._tones and self._tones[0].end <= now:
            self._tones.popleft()
        return self._tones[0] if self._tones and self._tones[0].start <= now else None

    def next_change(self, now: float) -> float:
        edges = [edge for tone in self._tones for edge in (tone.start, tone.end)] + [self._free_at]
        return min((edge for edge in edges if edge > now), default=float("inf"))
