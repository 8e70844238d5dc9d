"""Switch the Pi off without privileges.

The service may only create one file under /run. `ricochet-referee-poweroff.path` watches for it and has
systemd power off. Only our unit names that file, so a referee started by hand never switches a laptop off.
"""

import os
from pathlib import Path

from hardware.errors import HardwareError

REQUEST_VARIABLE = "REFEREE_POWER_OFF_FILE"


def can_power_off() -> bool:
    return bool(os.environ.get(REQUEST_VARIABLE))


def power_off() -> None:
    """Ask, and return at once: systemd then stops the service with SIGTERM, as for any shutdown."""
    if not can_power_off():
        raise HardwareError("cannot_power_off", "Only the installed service can switch this computer off.")
    try:
        Path(os.environ[REQUEST_VARIABLE]).touch()
    except OSError as error:
        raise HardwareError("cannot_power_off", f"The request to switch off failed: {error}") from error
