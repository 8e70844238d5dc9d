"""Joins the camera's side to the game, and offers it to the pages."""

import platform
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from importlib.metadata import version
from threading import Lock
from typing import BinaryIO

from engine.board import Face
from engine.errors import RefusedError
from engine.game import commands
from engine.game.events import ShowingSeen
from engine.game.expectation import Expectation
from engine.game.options import options_json
from engine.game.session import Session
from engine.game.transition import Result, expectation
from engine.notation import Json
from engine.phrases import say
from hardware.cameras import Camera
from referee.camera.films import FilmJudge
from referee.camera.frame_loop import FrameLoop
from referee.demo.camera import SimulatedCamera
from referee.files.faces import OwnFaces
from referee.files.pictures import load_picture, require_memory_for
from referee.loop.inbox import Inbox
from referee.replays.archive import ShowingArchive, export_name, replay_name
from referee.replays.store import ReplayStore
from referee.reports.making import Reports, reading_json
from referee.reports.report import Pushes, ReadingCase
from referee.settings import Settings
from referee.workers import start_worker
from vision.reading.sections import faces_of
from vision.reading.table import read_table
from vision.watching import Findings
from web.backend import Corners
from web.translations import catalogue

_REPLAY_WAIT = 10.0  # Seconds. A page asks for the replay as soon as it hears the verdict, before it is made.


class CameraLink:
    """With no camera, photographs, films, faces and earlier replays still work."""

    def __init__(
        self,
        camera: Camera | None,
        settings: Settings,
        inbox: Inbox,
        submit: Callable[[commands.Request], Json],
        spare_memory: Callable[[], AbstractContextManager[None]],
    ) -> None:
        folder = settings.server.data
        self._settings, self._inbox = settings, inbox
        self._submit, self._spare_memory = submit, spare_memory
        self._game, self._expected = Session().game, Expectation()
        self._start_findings: Findings | None = None
        """The last reading before the open round's first showing."""
        self.own_faces = OwnFaces(folder)
        self._store = ReplayStore(folder / "replays")
        self._reports = Reports(folder, self._setup, settings.record_megabytes)
        self._archive = ShowingArchive(self._store, start_worker("replays"), self._reports.record)
        self._films = FilmJudge(folder)
        self._frame_loop = (
            None
            if camera is None
            else FrameLoop(
                camera,
                inbox.post,
                folder,
                self._store,
                archive=self._archive,
                faces=self.faces,
                clock=inbox.clock,
                own_clock=isinstance(camera, SimulatedCamera),
            )
        )
        self._reading_photo = Lock()

    def start(self) -> None:
        if self._frame_loop:
            self._frame_loop.start()

    def stop(self) -> None:
        self._films.stop()
        if self._frame_loop:
            self._frame_loop.stop()
        self._archive.close()

    def follow(self, event: object, before: Session, result: Result) -> None:
        self._game, self._expected = result.session.game, expectation(result.session)
        self._archive.label(self._expected.calls)
        if self._frame_loop:
            self._frame_loop.expect(self._expected)
            if not self._is_shown():
                self._start_findings = self._frame_loop.findings

    def describe(self) -> Json:
        if self._frame_loop is None:
            return {"state": "none", "advice": [], "corners": None, "manual": False, "slow": False}
        (state, advice), corners = self._frame_loop.status, self._frame_loop.corners
        return {
            "state": state,
            "advice": list(advice),
            "corners": corners and [list(corner) for corner in corners],
            "manual": self._frame_loop.manual,
            "slow": self._frame_loop.is_slow,
        }

    def camera_view(self, language: str) -> bytes | None:
        return self._frame_loop.view_jpeg(catalogue(language)) if self._frame_loop else None

    def set_corners(self, corners: Corners | None) -> None:
        if self._frame_loop is None:
            raise RefusedError("no_camera", say("There is no camera."))
        self._frame_loop.set_corners(corners)

    def replay(self, replay_id: str) -> tuple[bytes, str] | None:
        content = self._store.get(replay_name(replay_id), _REPLAY_WAIT)
        return (content, "image/webp") if content else None

    def exported_try(self, replay_id: str) -> tuple[bytes, str] | None:
        content = self._store.get(export_name(replay_id), _REPLAY_WAIT)
        return (content, export_name(replay_id)) if content else None

    def keep_replays(self, replay_ids: set[str]) -> None:
        """Delete the pictures of all other showings."""
        self._archive.forget_all_but(replay_ids)
        self._store.keep(replay_ids)
        self._reports.keep(replay_ids)

    def report_showing(self, showing_id: str, success: bool | None, moves: Pushes | None) -> Json:
        return self._reports.of_showing(showing_id, self._archive.get(showing_id), success, moves)

    def report_reading(self) -> Json:
        game, findings = self._game, self._start_findings
        position = game.open_round.start if game.open_round else game.position
        if findings is None:
            raise RefusedError(
                "no_pictures", say("The camera has not read the board, so there is no picture.")
            )
        chip = game.open_round.chip if game.open_round else findings.reading.chip
        truth = ReadingCase(position.board or findings.reading.board, position.robots, chip)
        return self._reports.of_reading(f"reading-{secrets.token_hex(4)}", findings, truth)

    def open_report(self, report_id: str) -> BinaryIO | None:
        return self._reports.open(report_id)

    def preview_report(self, report_id: str) -> bytes | None:
        return self._reports.preview(report_id)

    def judge_film(self, film: BinaryIO) -> Json:
        watch = self._expected.watch
        if self.describe()["state"] == "ready":
            raise RefusedError(
                "camera_is_live", say("The camera sees the board, so there is no need to film.")
            )
        if watch is None:
            raise RefusedError("no_puzzle", say("Set up the board and start a round before you film a try."))
        with self._spare_memory():
            record = self._films.judge(film, watch, f"{watch.id}-film{secrets.token_hex(3)}-1", self.faces())
        if self._expected.watch != watch:
            raise RefusedError("round_changed", say("The round has changed while the film was being judged."))
        self._archive.put(record)
        now = self._inbox.clock()
        self._inbox.post(
            ShowingSeen(watch, replace(record.showing, begun_at=now, moved_at=now, ended_at=now))
        )
        return {"showing": record.showing.id}

    def faces(self) -> Mapping[str, Face]:
        return self.own_faces.known

    def faces_on_board(self) -> Sequence[Face]:
        board = self._expected.board
        return faces_of(board, self.faces()) if board else ()

    def save_face(self, face: Face) -> str:
        return self.own_faces.save(face)

    def read_photo(self, picture: bytes, by: int | None) -> Json:
        require_memory_for(picture)
        # One at a time, and in place of the search, to stay within a small Pi's memory.
        with self._reading_photo, self._spare_memory():
            reading = read_table(load_picture(picture).image, faces=self.faces())
        self._submit(commands.Request(commands.Photograph(reading.seen), by))
        return reading_json(reading)

    def _is_shown(self) -> bool:
        return bool(self._game.open_round and self._game.open_round.showings)

    def _setup(self) -> Json:
        """For reports. The camera's source is left out, since a path or an address may name someone."""
        source, findings = self._settings.camera_source, self._start_findings
        is_plain = source.replace("usb:", "").isalnum()
        return {
            "version": version("ricochet-referee"),
            "settings": {"language": self._settings.language, **options_json(self._game.options)},
            "camera": {
                "source": source if is_plain else "file or stream",
                **asdict(self._settings.camera),
                "size": findings and findings.reading.view.size,
                "advice": [str(advice) for advice in self.describe()["advice"]],
                "system": f"{platform.system()} {platform.machine()}",
            },
        }
