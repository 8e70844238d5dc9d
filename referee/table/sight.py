"""The camera's side of the table, joined to the game and offered to the pages."""

from collections.abc import Mapping
from pathlib import Path
from threading import Lock

from engine.board import Face
from engine.errors import RefusedError
from engine.game import commands
from engine.game.expectation import Expectation
from engine.game.session import Session
from engine.game.transition import Result, expectation
from engine.notation import Json, board_json, chip_json, robots_json
from engine.phrases import say
from hardware.cameras import Camera
from referee.pictures import load_picture
from referee.table.loop import GameLoop
from referee.table.own_faces import OwnFaces
from vision.reading import read_table
from web.table import Corners


class Sight:
    """With no camera, photographs, faces and earlier replays still work."""

    def __init__(self, camera: Camera | None, loop: GameLoop, data_folder: Path) -> None:
        self._camera, self._loop = camera, loop
        self.own_faces = OwnFaces(data_folder)
        self._expected: Expectation | None = None
        self._reading_photo = Lock()

    def start(self) -> None:
        pass

    def stop(self) -> None:
        pass

    def follow(self, event: object, before: Session, result: Result) -> None:
        expected = expectation(result.session)
        if expected != self._expected:
            self._expected = expected

    def describe(self) -> Json:
        return {"state": "none", "advice": [], "corners": None, "manual": False}

    def camera_view(self) -> bytes | None:
        return None

    def set_corners(self, corners: Corners | None) -> None:
        raise RefusedError("no_camera", say("There is no camera."))

    def replay(self, replay_id: str) -> tuple[bytes, str] | None:
        return None

    def exported_try(self, replay_id: str) -> tuple[bytes, str] | None:
        return None

    def keep_replays(self, replay_ids: set[str]) -> None:
        pass

    def faces(self) -> Mapping[str, Face]:
        return self.own_faces.known

    def save_face(self, face: Face) -> str:
        return self.own_faces.save(face)

    def read_photo(self, picture: bytes, by: int | None) -> Json:
        with self._reading_photo:  # One at a time, to stay within a small Pi's memory.
            seen = read_table(load_picture(picture).image, faces=self.faces()).seen
        self._loop.submit(commands.Request(commands.Photograph(seen), by))
        return {
            **board_json(seen.board),
            "robots": robots_json(seen.robots),
            "chip": chip_json(seen.chip),
            "unsure": sorted(seen.unsure),
        }
