"""The camera's view, its corners, replays, and the simulated player."""

from collections.abc import Callable
from io import BytesIO

from flask import Blueprint, Response, send_file

from engine.notation import invalid, read_list
from engine.phrases import say
from web.backend import NO_PICTURE, Corners
from web.context import backend, context
from web.idempotency import run_once
from web.wire import HttpError, client_language, read_body, read_text

routes = Blueprint("camera", __name__, url_prefix="/api")


@routes.get("/camera/view")
def view() -> Response:
    with context().pictures.slot():
        picture = backend().table.camera.view(client_language())
    if picture is None:
        raise HttpError(404, "no_picture", NO_PICTURE)
    return Response(picture, mimetype="image/jpeg")


@routes.post("/camera/corners")
def set_corners() -> Response:
    body = read_body()
    corners = None if body.get("corners") is None else _read_corners(body["corners"])
    return run_once(body, lambda: backend().table.camera.set_corners(corners))


def _read_corners(value: object) -> Corners:
    """A corner may lie a little outside the picture."""
    points = [read_list(point, "A corner") for point in read_list(value, "corners")]
    numbers = [number for point in points for number in point]
    if list(map(len, points)) != [2] * 4 or not all(
        type(n) in (int, float) and -1 <= n <= 2 for n in numbers
    ):
        raise invalid("corners", value, "four [x, y], as fractions of the picture")
    return [(float(x), float(y)) for x, y in points]


@routes.get("/replays/<replay_id>")
def replay(replay_id: str) -> Response:
    return send_file(_kept(backend().table.replays.replay, replay_id), "image/webp")


@routes.get("/replays/<replay_id>/export")
def exported_try(replay_id: str) -> Response:
    file = _kept(backend().table.replays.exported_try, replay_id)
    return send_file(file, "application/octet-stream", as_attachment=True, download_name=f"{replay_id}.try")


def _kept(fetch: Callable[[str], bytes | None], replay_id: str) -> BytesIO:
    with context().pictures.slot():
        kept = fetch(replay_id)
    if kept is None:
        raise HttpError(404, "no_replay", say("There is no replay of that try."))
    return BytesIO(kept)


@routes.post("/simulation")
def simulate() -> Response:
    body = read_body()
    action = read_text(body, "action")
    return run_once(body, lambda: backend().simulate(action))
