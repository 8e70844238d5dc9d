"""A phone as the camera: HTTPS for its page, its claim, and its frames.

Frames are plain POSTs. iOS may refuse a WebSocket with a certificate whose warning was only tapped away.
"""

from flask import Blueprint, Response, request

from engine.notation import Json, invalid, read_flag
from web import limits
from web.context import backend, context
from web.idempotency import run_once
from web.wire import answer, read_body, read_text, require_upload

routes = Blueprint("phone_camera", __name__)

_MOST_MILLISECONDS = 1e14  # beyond any phone's clock, and still exact in a float


@routes.post("/api/camera/https")
def serve_https() -> Response:
    return run_once(read_body(), lambda: {"port": backend().access.serve_https()})


@routes.post("/api/camera/phone")
def claim() -> Response:
    body = read_body()
    device = _optional_text(body, "device")
    take_over = body.get("take_over") is not None and read_flag(body["take_over"], "take_over")
    return run_once(body, lambda: backend().claim_camera(device, take_over))


@routes.post("/api/camera/phone/stop")
def release() -> Response:
    body = read_body()
    return run_once(body, lambda: backend().release_camera(_optional_text(body, "token")))


@routes.post(limits.FRAME_PATH)
def receive_frame() -> Response:
    require_upload()
    captured = request.args.get("captured", type=float)
    if captured is None or not 0 <= captured < _MOST_MILLISECONDS:
        raise invalid("captured", request.args.get("captured"), "a time in milliseconds")
    token, turn = request.args.get("token", ""), request.args.get("turn", 0, type=int)
    with context().frames.slot():
        backend().phone.receive(token, request.get_data(), captured / 1000, turn)
    return answer({})


def _optional_text(body: Json, name: str) -> str | None:
    return None if body.get(name) is None else read_text(body, name)
