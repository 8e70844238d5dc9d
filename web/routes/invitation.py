"""Letting phones in: the links, their QR codes, and listening on the network."""

from io import BytesIO

import segno
from flask import Blueprint, Response, request

from web.backend import UNREACHABLE
from web.context import backend, context
from web.idempotency import run_once
from web.wire import HttpError, answer, read_body

routes = Blueprint("invitation", __name__, url_prefix="/api")


@routes.get("/invitation")
def invitation() -> Response:
    access = backend().access
    return answer(
        {
            "code": access.table_code,
            "urls": access.join_urls(),
            "camera_urls": access.join_urls("/camera"),
            "has_pin": access.has_pin,
            "is_own_browser": context().guard.is_own_browser(),
        }
    )


@routes.get("/invitation.svg")
def qr_code() -> Response:
    urls = backend().access.join_urls("/camera" if request.args.get("page") == "camera" else "/")
    if not urls:
        raise HttpError(404, "no_address", UNREACHABLE)
    picture = BytesIO()
    segno.make_qr(urls[0], error="m").save(picture, kind="svg", light="#fff", border=3, omitsize=True)
    return Response(picture.getvalue(), mimetype="image/svg+xml")


@routes.post("/invitation/open")
def let_phones_in() -> Response:
    body = read_body()
    context().guard.require_own_browser()
    return run_once(body, backend().access.let_phones_in)
