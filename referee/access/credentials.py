"""The table code that lets guests in, and the host's PIN. Both outlast reboots and upgrades."""

import hashlib
import hmac
import json
import logging
import re
import secrets
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path

from engine.errors import InputError, RefereeError
from engine.phrases import say
from referee.files.atomic import write_atomically
from referee.files.errors import unwritable

log = logging.getLogger(__name__)

FORMAT = 1
FILE_NAME = "credentials.json"

# It may be typed from the card, so no look-alikes, and no vowels to spell words.
_CODE_LETTERS = "23456789BCDFGHJKMNPQRSTVWXYZ"
_CODE_LENGTH = 8
_PIN_ROUNDS = 100_000


@dataclass(frozen=True)
class _PinHash:
    """PBKDF2 with SHA-256."""

    salt: str
    rounds: int
    digest: str

    @classmethod
    def of(cls, pin: str, salt: str, rounds: int) -> "_PinHash":
        digest = hashlib.pbkdf2_hmac("sha256", pin.strip().encode(errors="replace"), salt.encode(), rounds)
        return cls(salt, rounds, digest.hex())


@dataclass(frozen=True)
class _Stored:
    table_code: str
    pin: _PinHash | None = None


def check_pin_form(pin: str) -> None:
    if not re.fullmatch("[0-9]{4,12}", pin.strip()):
        raise InputError("bad_pin", say("The host PIN must be 4 to 12 digits."))


class Credentials:
    """Made on first use. What `referee setup` changes holds at once, also for a running referee.

    If the folder cannot be written, the code lasts only as long as this object.
    """

    def __init__(self, data_folder: Path) -> None:
        self._path = data_folder / FILE_NAME
        stored = _read(self._path)
        self._stored = stored or _Stored(_new_code())
        if stored is None:
            try:
                self._set_aside()
                self._write(self._stored)
            except (OSError, RefereeError) as error:
                log.warning("The table code will change at the next start: %s", error)

    @property
    def table_code(self) -> str:
        return self._current().table_code

    @property
    def has_pin(self) -> bool:
        return self._current().pin is not None

    def check_pin(self, pin: str) -> bool:
        """False while there is no PIN. Slow on purpose, so keep it off the table's loop."""
        known = self._current().pin
        return known is not None and hmac.compare_digest(
            _PinHash.of(pin, known.salt, known.rounds).digest, known.digest
        )

    def set_pin(self, pin: str) -> None:
        check_pin_form(pin)
        self._write(replace(self._current(), pin=_PinHash.of(pin, secrets.token_hex(16), _PIN_ROUNDS)))

    def renew_code(self) -> None:
        """Shut out every phone, and every card printed so far."""
        self._write(replace(self._current(), table_code=_new_code()))

    def _current(self) -> _Stored:
        try:
            self._stored = _read(self._path) or self._stored
        except RefereeError as error:
            log.debug("Keeping the credentials last read: %s", error)
        return self._stored

    def _set_aside(self) -> None:
        if self._path.exists():
            names = (self._path.with_suffix(f".damaged-{number}") for number in count(1))
            aside = self._path.rename(next(name for name in names if not name.exists()))
            log.warning("%s is damaged. Run `referee setup` for a new PIN and card.", aside)

    def _write(self, stored: _Stored) -> None:
        try:
            write_atomically(self._path, json.dumps({"format": FORMAT, **asdict(stored)}) + "\n")
        except OSError as error:
            raise RefereeError("not_saved", unwritable(self._path, error)) from None
        self._stored = stored


def has_stored_pin(data_folder: Path) -> bool:
    """Look without making or moving any file."""
    stored = _read(data_folder / FILE_NAME)
    return stored is not None and stored.pin is not None


def _read(path: Path) -> _Stored | None:
    """None if the file is missing or damaged."""
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise RefereeError("newer_format", f"{path} was written by a newer release. Upgrade the referee.")
        pin = None if data["pin"] is None else _PinHash(**data["pin"])
        is_valid = re.fullmatch(r"[0-9A-Z]{6,}", data["table_code"]) and (pin is None or _is_valid(pin))
        return _Stored(data["table_code"], pin) if is_valid else None
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError, RecursionError):
        return None
    except OSError as error:
        raise RefereeError("bad_credentials", f"{path} cannot be read: {error.strerror}.") from None


def _is_valid(pin: _PinHash) -> bool:
    return bool(re.fullmatch("[0-9a-f]{96}", pin.salt + pin.digest)) and pin.rounds in range(1, 10**7)


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
