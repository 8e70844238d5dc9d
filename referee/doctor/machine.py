"""The power supply, the storage, the network and the host PIN."""

import errno
import os
import shutil
import socket
import sqlite3
import tempfile
from collections.abc import Iterator
from pathlib import Path

from engine.errors import RefereeError
from engine.phrases import say
from hardware.machine import raspberry_pi_model, voltage_is_low
from referee.access.credentials import has_stored_pin
from referee.access.network import base_url, lan_addresses, local_name
from referee.doctor.findings import Finding, Health
from referee.files.errors import unwritable
from referee.journal.database import last_sound_step
from referee.journal.journal import UNREADABLE
from referee.journal.recovery import JOURNAL
from referee.settings import Settings

_AMPLE_MEGABYTES = 500  # room for the replays and a backup


def check_machine(settings: Settings) -> Iterator[Finding]:
    yield from check_power()
    yield check_storage(settings.server.data)
    yield _check_port(settings.server.host, settings.server.port)
    yield check_host_pin(settings.server.data)


def check_power() -> Iterator[Finding]:
    """Nothing, off a Pi."""
    if not (model := raspberry_pi_model()):
        return
    match voltage_is_low():
        case None:
            yield Finding("power", Health.UNTESTED, say("{model} does not report its voltage.", model=model))
        case True:
            mend = say("Use the official power supply, and give an LED ring its own.")
            yield Finding("power", Health.FAULT, say("The voltage is too low, which freezes cameras."), mend)
        case False:
            yield Finding("power", Health.OK, say("{model} has enough voltage.", model=model))


def check_storage(folder: Path) -> Finding:
    try:
        existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        with tempfile.TemporaryFile(dir=existing, buffering=0) as file:
            file.write(bytes(4096))
            os.fsync(file.fileno())
        free = shutil.disk_usage(existing).free // 10**6
        is_damaged = last_sound_step(folder / JOURNAL) is None
    except OSError as error:
        mend = {
            errno.ENOSPC: say("Make room, or delete the history."),
            errno.EROFS: say("A card that turns read-only is wearing out: copy the folder to a new one."),
        }.get(error.errno or 0, say("Give that folder to this user, or choose another with --data."))
        return Finding("storage", Health.FAULT, unwritable(folder, error), mend)
    except (sqlite3.Error, RefereeError) as error:
        return Finding("storage", Health.FAULT, UNREADABLE.filled(cause=str(error)))
    if is_damaged:
        mend = say(
            "The referee sets it aside as it starts, and takes its backup. If this recurs, replace the card."
        )
        return Finding("storage", Health.FAULT, say("{file} is damaged.", file=str(folder / JOURNAL)), mend)
    message = say("{folder} can be written, and has {free} MB free.", folder=str(folder), free=free)
    if free < _AMPLE_MEGABYTES:
        return Finding("storage", Health.WARNING, message, say("Make room for replays."))
    return Finding("storage", Health.OK, message)


def _check_port(host: str, port: int) -> Finding:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            mend = "Unless that is the referee itself, stop that program or choose another port."
            return Finding("network", Health.WARNING, f"Port {port} is in use.", mend)
        mend = "Change [server] in the settings. Only the installed service may use a port under 1024."
        return Finding("network", Health.FAULT, f"Cannot listen on {host}, port {port}: {error}", mend)
    if not (addresses := lan_addresses()):
        mend = (
            "Join a Wi-Fi or plug in a cable. On a Pi, `install.sh --hotspot` gives the table its own Wi-Fi."
        )
        return Finding("network", Health.WARNING, "There is no network, so phones cannot join.", mend)
    places = " or ".join(base_url(name, port) for name in (*addresses, local_name()))
    return Finding("network", Health.OK, f"Port {port} is free. Served on 0.0.0.0, the table is at {places}")


def check_host_pin(folder: Path) -> Finding:
    try:
        has_pin = has_stored_pin(folder)
    except RefereeError as error:
        return Finding("host_pin", Health.FAULT, str(error))
    if has_pin:
        return Finding("host_pin", Health.OK, say("It is set."))
    return Finding(
        "host_pin",
        Health.WARNING,
        "Without one, no page can shut down.",
        "Run `referee setup`, or open the owner's page.",
    )
