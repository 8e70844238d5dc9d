"""What the owner's page shows and changes. A change is saved in the settings file, and holds at once."""

from __future__ import annotations

from collections.abc import Mapping
from threading import Lock
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.notation import Json, invalid
from engine.phrases import say
from hardware.cameras import list_cameras, without_password
from hardware.panel import Sound
from referee.access.card import table_card
from referee.camera.choice import NAMED_SOURCES, falls_back_to_simulation
from referee.doctor.running import check_running_table
from referee.settings import personal_file, save_settings

if TYPE_CHECKING:
    from referee.service import Service

_KEYS: dict[str, tuple[str, ...]] = {
    "language": ("language",),
    "camera": ("camera", "source"),
    "volume": ("sound", "volume"),
    "speech": ("sound", "speech"),
    "record_megabytes": ("reports", "record_megabytes"),
}
"""The page's name for each setting that it may change, and its place in the file."""


class Owner:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._changing = Lock()

    def settings(self) -> Json:
        settings = self._service.table.settings
        return {
            "language": settings.language,
            "camera": without_password(settings.camera_source),
            "volume": settings.sound.volume.value,
            "speech": settings.sound.speech,
            "record_megabytes": settings.record_megabytes,
        }

    def cameras(self) -> list[Json]:
        return [camera._asdict() for camera in list_cameras()]

    def change_settings(self, changes: Mapping[str, object]) -> None:
        self._check(changes)
        with self._changing:
            path = self._service.table.settings.path or personal_file()
            saved = save_settings(path, {_KEYS[name]: value for name, value in changes.items()})
            # The rest stays as it is, since flags may have set it.
            fields = {name: getattr(saved, name) for name in ("language", "sound", "record_megabytes")}
            if "camera" in changes:
                source = saved.camera_source
                fields["camera_source"] = "simulated" if falls_back_to_simulation(source) else source
            self._service.apply_settings(**fields)

    def checks(self) -> list[Json]:
        service = self._service
        findings = check_running_table(service.table, service.home, service.access)
        return [vars(finding) for finding in findings]

    def try_sound(self) -> None:
        self._service.panel.play(Sound.WIN)
        self._service.panel.speak("1, 2, 3")

    def card(self) -> str:
        access = self._service.access
        return table_card(self._service.table.settings, access.table_code, access.port).html()

    def _check(self, changes: Mapping[str, object]) -> None:
        for name, value in changes.items():
            if name not in _KEYS:
                raise invalid("settings", name, "one of " + ", ".join(_KEYS))
            if not isinstance(value, str | int):
                raise invalid(name, value, "text, a number, true or false")
        # A page may not name a file, or it could show any picture on this machine.
        source = str(changes.get("camera", "auto")).strip()
        attached = [camera.source for camera in list_cameras()]
        if source not in (*NAMED_SOURCES, *attached) and "://" not in source:
            message = say("Choose a camera from the list, or give an address with http:// or rtsp://.")
            raise InputError("unknown_camera", message)
