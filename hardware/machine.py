"""Facts about this computer: its model, free memory, supply voltage and mains frequency."""

import ctypes
import math
import platform
from contextlib import suppress
from pathlib import Path

MODEL_FILE = Path("/proc/device-tree/model")
MEMORY_FILE = Path("/proc/meminfo")
MONITORS = Path("/sys/class/hwmon")
TIME_ZONE_LINK = Path("/etc/localtime")

_SIXTY_HERTZ = ("America/", "US/", "Canada/", "Honolulu", "Guam", "Seoul", "Taipei", "Manila", "Riyadh")
_FIFTY_HERTZ_IN_AMERICA = ("Argentina", "Buenos_Aires", "Santiago", "Montevideo", "Asuncion", "La_Paz")


def raspberry_pi_model() -> str | None:
    try:
        model = MODEL_FILE.read_text(errors="replace").strip("\0\n ")
    except OSError:
        return None
    return model if model.startswith("Raspberry Pi") else None


def is_raspberry_pi() -> bool:
    return raspberry_pi_model() is not None


def available_memory() -> float:
    """Bytes. Only Linux says, and only a Pi is short of it."""
    with suppress(OSError, IndexError):
        return int(MEMORY_FILE.read_text().split("MemAvailable:")[1].split()[0]) * 1024
    return math.inf


def voltage_is_low() -> bool | None:
    """Whether it was in the last two seconds, or None if the firmware does not say."""
    for monitor in MONITORS.glob("hwmon*"):
        with suppress(OSError):
            if (monitor / "name").read_text().strip() == "rpi_volt":
                return (monitor / "in0_lcrit_alarm").read_text().strip() == "1"
    return None


def guess_mains_hertz() -> int:
    """Go by the time zone, which is the only hint of its country that a headless Pi has."""
    try:
        zone = str(TIME_ZONE_LINK.readlink())
    except OSError:
        return 50
    if any(place in zone for place in _FIFTY_HERTZ_IN_AMERICA):
        return 50
    return 60 if any(place in zone for place in _SIXTY_HERTZ) else 50


def return_freed_memory() -> None:
    """glibc keeps what a large picture has freed for later, unless it is asked."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
