"""What only the table's owner may do: with the host PIN, or in the browser of the referee's own machine."""

import hmac

from flask import Blueprint, Response, request, url_for

from engine.notation import Json, read_object
from engine.phrases import say
from web.context import backend, context
from web.guard import remember_code
from web.idempotency import run_once
from web.wire import HttpError, answer, read_body, read_text

routes = Blueprint("owner", __name__)


def _body_with_pin() -> Json:
    body = read_body()
    context().guard.require_pin(body.get("pin"))
    return body


@routes.post("/api/shutdown")
def shut_down() -> Response:
    return run_once(_body_with_pin(), backend().shut_down)


@routes.post("/api/history/delete")
def delete_history() -> Response:
    return run_once(_body_with_pin(), backend().table.history.delete_history)


@routes.post("/api/owner")
def overview() -> Response:
    _body_with_pin()
    owner, card = backend().owner, url_for(".card", key=context().card_key)
    return answer({"settings": owner.settings(), "cameras": owner.cameras(), "card": card})


@routes.post("/api/owner/settings")
def change_settings() -> Response:
    body = _body_with_pin()
    given = read_object(body.get("settings"), "settings")
    changes = {name: value for name, value in given.items() if value is not None}
    return run_once(body, lambda: backend().owner.change_settings(changes))


@routes.post("/api/owner/checks")
def run_checks() -> Response:
    _body_with_pin()
    with context().pictures.slot():
        return answer({"checks": backend().owner.checks()})


@routes.post("/api/owner/sound")
def try_sound() -> Response:
    return run_once(_body_with_pin(), backend().owner.try_sound)


@routes.post("/api/owner/pin")
def set_pin() -> Response:
    body, access, guard = read_body(), backend().access, context().guard

    def change() -> None:
        if access.has_pin or not guard.is_own_browser():
            guard.require_pin(body.get("pin"))
        access.set_pin(read_text(body, "new_pin"))

    return run_once(body, change)


@routes.post("/api/owner/code")
def renew_code() -> Response:
    response = run_once(_body_with_pin(), backend().access.renew_code)
    remember_code(response, backend().access.table_code)
    return response


@routes.get("/owner/card")
def card() -> Response:
    """A page of its own, to be printed. A link cannot carry the PIN, so the owner's page is given a key."""
    if not hmac.compare_digest(request.args.get("key", "").encode(), context().card_key.encode()):
        raise HttpError(404, "not_found", say("Open the card from the owner's page."))
    policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
    return Response(backend().owner.card(), headers={"Content-Security-Policy": policy})


@routes.get("/api/camera/webcams")
def webcams() -> Response:
    return answer({"cameras": backend().owner.cameras() if context().guard.is_own_browser() else []})


@routes.post("/api/camera/webcam")
def use_webcam() -> Response:
    body, owner = read_body(), backend().owner
    context().guard.require_own_browser()
    if body.get("source") not in [camera["source"] for camera in owner.cameras()]:
        raise HttpError(409, "unknown_camera", say("That camera is not connected."))
    return run_once(body, lambda: owner.change_settings({"camera": body["source"]}))
