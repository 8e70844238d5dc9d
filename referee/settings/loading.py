"""Which settings there are, and the reading of a file into them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from engine.errors import InputError
from engine.game.options import DEFAULT_OPTIONS, options_json, read_options
from hardware.cameras import CameraOptions, parse_source
from hardware.errors import HardwareError
from hardware.panel.options import SPI_PINS, BuzzerKind, Pins, SoundOptions, Volume
from hardware.panel.ring import MOST_PIXELS
from referee.settings import values
from referee.settings.places import default_data_folder, find_settings_file
from referee.settings.syntax import Key, SettingsError, key_lines, parse, read_toml

FORMAT = 1
LANGUAGES = {"en": "English", "fr": "Français", "de": "Deutsch"}
_LANGUAGE_NAMES = {"french": "fr", "francais": "fr", "german": "de"} | {
    name.lower(): code for code, name in LANGUAGES.items()
}
_MOST_REPORTED = 10


@dataclass(frozen=True)
class ServerOptions:
    host: str = "127.0.0.1"
    port: int = 8000
    data: Path = field(default_factory=default_data_folder)


@dataclass(frozen=True)
class Settings:
    path: Path | None = None
    """The file that these came from."""
    language: str = "en"
    camera_source: str = "auto"
    """As for `--camera`."""
    camera: CameraOptions = field(default_factory=CameraOptions)
    pins: Pins = field(default_factory=Pins)
    sound: SoundOptions = field(default_factory=SoundOptions)
    server: ServerOptions = field(default_factory=ServerOptions)
    record_megabytes: int = 0
    """The disk budget for recording every showing. With 0, none is recorded."""
    game_table: Mapping[str, object] = field(default_factory=dict)
    """Only what `[game]` sets, checked and fit for `read_options`."""

    def with_server(self, **changes: Any) -> "Settings":
        return replace(self, server=replace(self.server, **changes))


def _read_format(value: object, name: str) -> None:
    if values.number(1, 1000)(value, name) > FORMAT:
        raise InputError("newer_format", "This file was written for a newer release. Upgrade the referee.")


def _read_game_option(value: object, name: str) -> object:
    value = values.as_type_of(_GAME_DEFAULTS[name], value)
    read_options({name: value})
    return value


read_language = values.choice({code: code for code in LANGUAGES}, _LANGUAGE_NAMES)

_GAME_DEFAULTS = options_json(DEFAULT_OPTIONS)
READERS: dict[Key, values.Reader] = {
    ("format",): _read_format,
    ("language",): read_language,
    ("camera", "source"): values.text,
    ("camera", "resolution"): values.number(480, 1440),
    ("camera", "frame_rate"): values.number(5, 30),
    ("camera", "mains_hertz"): values.choice({"auto": None, "50": 50, "60": 60}),
    ("camera", "focus_cm"): values.number(10, 300, or_auto=True),
    ("pins", "button"): values.pin,
    ("pins", "seats"): values.pin_list,
    ("pins", "buzzer"): values.pin,
    ("pins", "status_led"): values.pin,
    ("pins", "bar"): values.pin_list,
    ("pins", "ring_pixels"): values.number(0, MOST_PIXELS),
    ("pins", "ring_brightness"): values.number(1, 100),
    ("sound", "buzzer"): values.choice({kind.value: kind for kind in BuzzerKind}),
    ("sound", "inverted"): values.flag,
    ("sound", "volume"): values.choice({volume.value: volume for volume in Volume}),
    ("sound", "speech"): values.flag,
    ("server", "host"): values.host,
    ("server", "port"): values.number(1, 65535),
    ("server", "data"): values.path,
    ("reports", "record_megabytes"): values.number(0, 1_000_000),
    **{("game", name): _read_game_option for name in _GAME_DEFAULTS},
}
_SECTIONS = list(dict.fromkeys(key[0] for key in READERS if len(key) == 2))


def load_settings(path: Path | None = None) -> Settings:
    """Without a path, look in the usual places; with no file there, use the defaults.

    Raises one `SettingsError` that names every mistake, each with its line.
    """
    path = path or find_settings_file()
    return Settings() if path is None else settings_from_text(read_toml(path), path)


def settings_from_text(text: str, path: Path) -> Settings:
    """`path` is named in errors, and relative paths start from its folder."""
    given: dict[Key, Any] = {}
    mistakes: list[tuple[Key, str]] = []
    for key, value in parse(text, path):
        if value == {} and key[-1] in _SECTIONS:
            continue
        try:
            if key not in READERS:
                raise InputError("unknown_setting", _unknown(key, value))
            if key in given:
                raise InputError("repeated_setting", f"{key[-1]} is set twice. Keep only one of them.")
            given[key] = READERS[key](value, key[-1])
            if key == ("camera", "source"):
                given[key] = _camera_source(given[key], path.parent)
        except (InputError, HardwareError) as error:
            known_section = len(key) == 1 or key[0] in _SECTIONS
            mistakes.append((key if known_section else key[:1], str(error)))
    settings = _assemble(given, path)
    if not any(key[0] == "pins" for key, _ in mistakes):
        mistakes += _pin_clashes(settings.pins, {key[1] for key in given if key[0] == "pins"})
    if mistakes:
        raise SettingsError(_list_mistakes(mistakes, key_lines(text), path))
    return settings


def _assemble(given: dict[Key, Any], path: Path) -> Settings:
    camera, pins, sound, server, reports, game = (
        {key[1]: value for key, value in given.items() if key[:-1] == (section,)} for section in _SECTIONS
    )
    if pins.get("ring_pixels"):
        pins.setdefault("bar", ())
    if "data" in server:
        server["data"] = path.parent / server["data"]
    return Settings(
        path=path,
        language=given.get(("language",), Settings.language),
        camera_source=camera.pop("source", Settings.camera_source),
        camera=CameraOptions(**camera),
        pins=Pins(**pins),
        sound=SoundOptions(**sound),
        server=ServerOptions(**server),
        game_table=game,
        **reports,
    )


def _camera_source(source: str, folder: Path) -> str:
    if source.lower() in ("simulated", "none", "phone"):
        return source.lower()
    parsed = parse_source(source, folder)
    return parsed.path or source.lower()


def _unknown(key: Key, value: object) -> str:
    name = key[-1][:60]
    if value == {} or (len(key) == 2 and key[0] not in _SECTIONS):
        closest = get_close_matches(key[0], _SECTIONS, n=1, cutoff=0)[0]
        return f"There is no section [{key[0][:60]}]. Did you mean [{closest}]?"
    if key in [(section,) for section in _SECTIONS]:
        first = next(known[1] for known in READERS if known[0] == name)
        return f"{name} is a section. Write [{name}] on its own line, with settings such as {first} below."
    here = [known[-1] for known in READERS if known[:-1] == key[:-1]]
    anywhere = {known[-1]: known for known in READERS}
    close = get_close_matches(name, here, n=1) or get_close_matches(name, anywhere, n=1)
    if name in anywhere or (close and close[0] not in here):
        home = anywhere[name if name in anywhere else close[0]]
        place = f"under [{home[0]}]" if len(home) == 2 else "at the top, before the first section"
        return f"There is no setting {name} here. Put {home[-1]} {place}."
    advice = f"Did you mean {close[0]}?" if close else f"The settings here are {', '.join(here)}."
    return f"There is no setting {name}. {advice}"


def _pin_clashes(pins: Pins, given: set[str]) -> Iterator[tuple[Key, str]]:
    uses = {
        "ring_pixels": SPI_PINS if pins.ring_pixels else (),
        "button": (pins.button,),
        "seats": pins.seats,
        "buzzer": (pins.buzzer,),
        "status_led": (pins.status_led,),
        "bar": pins.bar,
    }
    taken = {pin for used in uses.values() for pin in used}
    free = ", ".join(str(pin) for pin in range(4, 28) if pin not in taken)
    users: dict[int, str] = {}
    # Defaults first, so that the blame falls on a line that is in the file.
    for name in sorted(uses, key=lambda name: name in given and name != "ring_pixels"):
        for pin in filter(None, uses[name]):
            if (other := users.get(pin)) is None:
                users[pin] = name
                continue
            if other == name:
                clash = f"{name} has GPIO {pin} twice."
            elif other == "ring_pixels":
                clash = f"{name} cannot have GPIO {pin}: the ring's SPI takes GPIO 7 to 11."
            elif other in given:
                clash = f"{name} and {other} both have GPIO {pin}."
            else:
                clash = f'{name} has GPIO {pin}, the default of {other}. Move that, or set {other} = "none".'
            yield ("pins", name), f"{clash} Free pins: {free or 'none'}."


def _list_mistakes(mistakes: list[tuple[Key, str]], lines: dict[Key, int], path: Path) -> str:
    located = sorted(
        {(lines.get(key) or lines.get(key[:1], 0), ".".join(key), text) for key, text in mistakes}
    )
    listed = [f"{path}, {f'line {line}' if line else key[:60]}: {text}" for line, key, text in located]
    if len(listed) > _MOST_REPORTED:
        listed[_MOST_REPORTED:] = [f"And {len(listed) - _MOST_REPORTED} more."]
    return "\n".join(listed)
