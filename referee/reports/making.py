"""Makes reports at a running table, and keeps their files. Nothing here sends anything anywhere."""

import math
import platform
import secrets
from collections.abc import Collection
from dataclasses import asdict, replace
from importlib.metadata import version
from itertools import groupby
from typing import BinaryIO

import cv2
import numpy as np

from engine.errors import RefusedError
from engine.game.options import options_json
from engine.moves import Reason
from engine.notation import Json, puzzle_json, verdict_json
from engine.phrases import say
from engine.pushes import judge_pushes
from engine.showings import verdict_for
from engine.verdict import Outcome
from referee.files.tries import Pushes, pushes_text, try_bytes
from referee.loop.camera_link import CameraLink
from referee.replays.animation import animated_webp
from referee.replays.archive import RecordedShowing, ShowingArchive
from referee.replays.footage import Crop
from referee.replays.store import ReplayStore
from referee.reports.report import ReadingCase, Report, Ruling, ShowingCase, brief_reading_json
from referee.reports.zip_file import SUFFIX, read_report_file, report_bytes
from referee.settings import Settings

REPORTS_BYTES = 100_000_000  # On the disk, of the reports that people asked for: five long ones.

_READING_CELL_PIXELS = 56  # At most. With the margin, that fits a report's 2,000 pixels at any turn.
_READING_QUALITY = 95  # A misreading may hang on faint detail.
_PREVIEW_FRAMES = 60
_PREVIEW_WIDTH = 480  # Pixels.
_PREVIEW_SECONDS = 0.2  # For which each frame is shown.


class Reports:
    """Any thread may call it. A report's id is its showing's, or begins with "reading"."""

    def __init__(self, settings: Settings, camera: CameraLink, archive: ShowingArchive) -> None:
        self._settings, self._camera, self._archive = settings, camera, archive
        data, budget = settings.server.data, settings.record_megabytes * 10**6
        self._reported = ReplayStore(data / "reports", REPORTS_BYTES, kept_in_memory=1)
        self._recorded = ReplayStore(data / "recordings", budget, kept_in_memory=0)

    def record(self, record: RecordedShowing) -> None:
        """Keep a showing, if the owner has asked for all of them."""
        if self._settings.record_megabytes and (report := self._of_record(record)):
            self._recorded.put(record.showing.id + SUFFIX, report_bytes(report))

    def of_showing(self, showing_id: str, success: bool | None, moves: Pushes | None) -> Json:
        """`success` and `moves` are the reporter's. Raises `RefusedError` if the pictures are gone."""
        record = self._archive.get(showing_id)
        report = (self._of_record(record) if record else None) or self._stored(showing_id)
        if report is None or not isinstance(report.case, ShowingCase):
            raise RefusedError("no_pictures", say("The pictures of that try are no longer kept."))
        case = report.case
        ruled = Ruling() if case.ruled.is_tacit else case.ruled
        if moves:
            verdict = judge_pushes(case.puzzle, case.rules, case.bid, moves)
            by_the_moves = verdict.outcome is Outcome.SUCCESS
            ruled = Ruling(by_the_moves if ruled.success is None else ruled.success, moves)
        if success is not None:
            ruled = ruled._replace(success=success)
        export = try_bytes(replace(record.exported(), true_moves=ruled.moves)) if record else None
        report = replace(report, case=replace(case, ruled=ruled), export=export)
        return self._saved(showing_id, report) | {
            "puzzle": puzzle_json(case.puzzle),
            "success": ruled.success,
            "moves": pushes_text(ruled.moves),
        }

    def of_reading(self) -> Json:
        """Of the reading that the present position came from."""
        game, findings = self._camera.game, self._camera.start_findings
        if findings is None:
            message = say("The camera has not read the board, so there is no picture.")
            raise RefusedError("no_pictures", message)
        reading, playing = findings.reading, game.open_round
        position, chip = (playing.start, playing.chip) if playing else (game.position, reading.chip)
        truth = ReadingCase(position.board or reading.board, position.robots, chip)
        crop = Crop(reading.view, _READING_CELL_PIXELS, _READING_QUALITY)
        pictures, said = (crop.jpeg(findings.image),), brief_reading_json(reading)
        report = Report(truth, crop.view_of(reading.view), pictures, said, self._setup())
        return self._saved(f"reading-{secrets.token_hex(4)}", report)

    def open(self, report_id: str) -> BinaryIO | None:
        return self._reported.open(report_id + SUFFIX)

    def preview(self, report_id: str) -> bytes | None:
        """An animated WebP, made from the file itself so that it shows what would be sent."""
        report = self._stored(report_id)
        if report is None:
            return None
        frames = report.case.frames if isinstance(report.case, ShowingCase) else ()
        indices = [index for index, _ in groupby([0, *(index for _, index in frames)])]
        chosen = [*indices[: -1 : math.ceil(len(indices) / _PREVIEW_FRAMES)], indices[-1]]
        return animated_webp((_small(report.pictures[index]), _PREVIEW_SECONDS) for index in chosen)

    def keep(self, showing_ids: Collection[str]) -> None:
        """Delete all other reports and recordings."""
        self._reported.keep(showing_ids)
        self._recorded.keep(showing_ids)

    def _saved(self, report_id: str, report: Report) -> Json:
        content = report_bytes(report)
        self._reported.put(report_id + SUFFIX, content)
        return {"id": report_id, "bytes": len(content)}

    def _stored(self, report_id: str) -> Report | None:
        file = self.open(report_id) or self._recorded.open(report_id + SUFFIX)
        if file is None:
            return None
        with file:
            return read_report_file(file)

    def _of_record(self, record: RecordedShowing) -> Report | None:
        footage, call, watch = record.footage, record.call, record.watch
        frames = [frame for frame in footage.frames if frame[1].jpeg] if footage else []
        if not (footage and footage.background.jpeg and frames):
            return None
        pictures = dict.fromkeys([footage.background, *(picture for _, picture in frames)])
        indices = {picture: index for index, picture in enumerate(pictures)}
        bid, in_doubt = (call.bid, call.start_in_doubt) if call else (None, False)
        said = verdict_for(record.showing, watch.puzzle, bid, start_in_doubt=in_doubt)
        timed = tuple((round(time, 4), indices[picture]) for time, picture in frames)
        case = ShowingCase(watch.puzzle, watch.rules, bid, record.showing.begun_at, timed, _ruling(record))
        jpegs, export = tuple(picture.jpeg for picture in pictures), try_bytes(record.exported())
        said_json = verdict_json(said) if said else {}
        return Report(case, footage.background.view, jpegs, said_json, self._setup(), export)

    def _setup(self) -> Json:
        """The camera's source is left out if it is a path or an address, which may name someone."""
        settings, findings = self._settings, self._camera.start_findings
        is_plain = settings.camera_source.replace("usb:", "").isalnum()
        return {
            "version": version("ricochet-referee"),
            "settings": {"language": settings.language, **options_json(self._camera.game.options)},
            "camera": {
                "source": settings.camera_source if is_plain else "file or stream",
                **asdict(settings.camera),
                "size": findings and findings.reading.view.size,
                "advice": [str(advice) for advice in self._camera.describe()["advice"]],
                "system": f"{platform.system()} {platform.machine()}",
            },
        }


def _ruling(record: RecordedShowing) -> Ruling:
    verdict = record.call.verdict if record.call else None
    if verdict is None or verdict.outcome is Outcome.UNSURE or verdict.reason is Reason.OUT_OF_TIME:
        return Ruling()
    return Ruling(verdict.outcome is Outcome.SUCCESS, is_tacit=verdict.reason is not Reason.TABLE_DECIDED)


def _small(jpeg: bytes) -> np.ndarray:
    image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    factor = min(1.0, _PREVIEW_WIDTH / image.shape[1])
    return cv2.resize(image, None, fx=factor, fy=factor)
