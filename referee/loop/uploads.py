"""What a table with no live camera is sent instead: a photograph of the board, or a film of a try."""

import secrets
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from engine.errors import FaultError, InputError, RefusedError
from engine.game import commands
from engine.game.events import ShowingSeen
from engine.game.expectation import Watch
from engine.game.transition import expectation
from engine.notation import Json
from engine.phrases import say
from hardware.machine import return_freed_memory
from referee.camera.films import UNUSABLE_FILM, judge_or_refuse
from referee.files.faces import OwnFaces
from referee.files.pictures import load_picture, require_memory_for
from referee.loop.game_loop import GameLoop
from referee.loop.solver_link import SolverLink
from referee.replays.archive import RecordedShowing, ShowingArchive
from referee.reports.report import brief_reading_json
from referee.workers import ChildWorker, WorkerError
from vision.reading.table import read_table

_FILM_SECONDS = 300.0  # That judging a film may take.


class Uploads:
    """The routes send one at a time. The search waits meanwhile, to stay within a small Pi's memory."""

    def __init__(
        self, data_folder: Path, loop: GameLoop, solver: SolverLink, archive: ShowingArchive, faces: OwnFaces
    ) -> None:
        self._loop, self._solver, self._archive, self._faces = loop, solver, archive, faces
        # Not in the temporary folder, which may be in memory. The next film replaces what a power cut left.
        self._film_file = data_folder / "upload.part"
        self._film_worker: ChildWorker | None = None

    def read_photo(self, photo: BinaryIO, by: int | None) -> Json:
        with self._solver.suspended():
            try:
                reading = read_table(_decoded(photo), faces=self._faces.known)
            finally:
                return_freed_memory()
        self._loop.submit(commands.Request(commands.Photograph(reading.seen), by))
        return brief_reading_json(reading)

    def judge_film(self, film: BinaryIO) -> Json:
        loop, watch = self._loop, expectation(self._loop.session).watch
        if loop.state()["camera"]["state"] == "ready":
            message = say("The camera sees the board, so there is no need to film.")
            raise RefusedError("camera_is_live", message)
        if watch is None:
            raise RefusedError("no_puzzle", say("Set up the board and start a round before you film a try."))
        try:
            with self._solver.suspended():
                self._save(film)
                recorded = self._judge_in_child(watch)
        finally:
            with suppress(OSError):  # A read-only disk refuses this even if there is no file.
                self._film_file.unlink()
        if expectation(loop.session).watch != watch:
            raise RefusedError("round_changed", say("The round has changed while the film was being judged."))
        self._archive.put(recorded)
        now = loop.clock()
        loop.post(ShowingSeen(watch, replace(recorded.showing, begun_at=now, moved_at=now, ended_at=now)))
        return {"showing": recorded.showing.id}

    def close(self) -> None:
        if self._film_worker:
            self._film_worker.shutdown()

    def _save(self, film: BinaryIO) -> None:
        try:
            with self._film_file.open("wb") as file:
                shutil.copyfileobj(film, file)
        except OSError as error:
            message = say("The disk is full or read-only, so no film can be taken.")
            raise RefusedError("disk_full", message) from error

    def _judge_in_child(self, watch: Watch) -> RecordedShowing:
        """A child process gives all its memory back."""
        self._film_worker = worker = ChildWorker("film", _FILM_SECONDS)
        showing_id = f"{watch.id}-film{secrets.token_hex(3)}-1"
        try:
            result = worker.submit(
                judge_or_refuse, self._film_file, watch, showing_id, self._faces.known
            ).result()
        except WorkerError as error:
            raise FaultError("film_not_judged", UNUSABLE_FILM) from error
        finally:
            worker.shutdown()
        if isinstance(result, InputError):
            raise result
        return result


def _decoded(photo: BinaryIO) -> np.ndarray:
    """The upload's pixels. Its bytes are freed on return, before the board is read."""
    content = photo.read()
    require_memory_for(content)
    return_freed_memory()
    return load_picture(content).image
