"""Reports of a bad call, and films of a try."""

from io import BytesIO
from typing import BinaryIO, cast

from flask import Blueprint, Response, request, send_file

from engine.notation import Json, invalid, read_flag, read_pushes
from engine.phrases import say
from web import limits
from web.context import backend, context
from web.idempotency import run_once
from web.wire import HttpError, read_body, require_upload

routes = Blueprint("reports", __name__)


@routes.post("/api/reports")
def make_report() -> Response:
    body = read_body()
    showing, moves = body.get("showing"), body.get("moves")
    is_misreading = read_flag(body.get("misreading", False), "misreading")
    if isinstance(showing, str) == is_misreading:
        raise invalid("showing", showing, 'the "replay" of a try, unless "misreading" is true')
    success = None if body.get("success") is None else read_flag(body["success"], "success")
    pushes = tuple(read_pushes(moves)) if moves not in (None, "") else None

    def make() -> Json:
        reports = backend().table.reports
        with context().reports.slot():
            if isinstance(showing, str):
                made = reports.of_showing(showing, success, pushes)
            else:
                made = reports.of_reading()
        return {**made, "file": f"/api/reports/{made['id']}", "preview": f"/api/reports/{made['id']}/preview"}

    return run_once(body, make)


@routes.get("/api/reports/<report_id>")
def report_file(report_id: str) -> Response:
    file = backend().table.reports.open(report_id)
    if file is None:
        raise _no_report()
    return send_file(file, "application/zip", as_attachment=True, download_name=f"report-{report_id}.zip")


@routes.get("/api/reports/<report_id>/preview")
def report_preview(report_id: str) -> Response:
    with context().reports.slot():
        preview = backend().table.reports.preview(report_id)
    if preview is None:
        raise _no_report()
    return send_file(BytesIO(preview), "image/webp")


def _no_report() -> HttpError:
    return HttpError(404, "no_report", say("That report is no longer kept."))


@routes.post(limits.FILM_PATH)
def judge_film() -> Response:
    require_upload()

    def judge() -> Json:
        with context().uploads.slot():
            return backend().table.uploads.judge_film(cast(BinaryIO, request.stream))

    return run_once(request.args, judge)
