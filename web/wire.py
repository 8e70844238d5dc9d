"""JSON in and out, with every `Phrase` in the client's language."""

import json

from flask import Response, g, request

from engine.errors import OWN_FAULT, InputError, RefereeError
from engine.notation import Json, invalid, read_object
from engine.phrases import Phrase, say
from web import limits
from web.translations import catalogue


class HttpError(RefereeError):
    """A refusal that has a status of its own."""

    def __init__(self, status: int, code: str, message: Phrase, retry_seconds: int | None = None) -> None:
        super().__init__(code, message)
        self.status = status
        self.retry_seconds = retry_seconds


def plain_refusal(status: int) -> HttpError:
    known: dict[int, tuple[str, Phrase]] = {
        404: ("not_found", say("There is nothing at this address.")),
        405: ("wrong_method", say("This address does not take that kind of request.")),
        500: ("internal_error", OWN_FAULT),
    }
    return HttpError(status, *known.get(status, ("bad_request", say("The request cannot be read."))))


def too_large(path: str) -> HttpError:
    most = limits.body_bytes(path)
    message = {
        limits.PHOTO_PATH: say("The photograph is too large: {limit} MB at most.", limit=most >> 20),
        limits.FILM_PATH: say("The film is too large: {limit} MB at most.", limit=most >> 20),
    }.get(path, say("The request is too large: {limit} kB at most.", limit=most >> 10))
    return HttpError(413, "too_large", message)


def client_language() -> str:
    return g.language


def encode(data: object, language: str) -> bytes:
    def render(value: object) -> str:
        if isinstance(value, Phrase):
            return value.render(catalogue(language))
        raise TypeError(f"{type(value).__name__} has no JSON form")

    return json.dumps(data, default=render, separators=(",", ":")).encode()


def answer(data: object, status: int = 200) -> Response:
    return Response(encode(data, client_language()), status, mimetype="application/json")


def read_body() -> Json:
    """An empty body is an empty object, as most commands have no fields."""
    if request.mimetype != "application/json":
        raise HttpError(415, "not_json", say("Send the request as application/json."))
    try:
        body = json.loads(request.get_data().strip() or b"{}")
    except (ValueError, RecursionError):
        raise InputError("invalid_json", say("The request is not valid JSON.")) from None
    if _depth(body) > 10:
        raise InputError("invalid_json", say("The request is nested too deeply."))
    return dict(read_object(body, "The request"))


def read_text(body: Json, name: str) -> str:
    if not isinstance(value := body.get(name), str):
        raise invalid(name, value, "text")
    return value


def require_upload() -> None:
    """A form on another site can send a file, but no header."""
    if not request.headers.get("X-Referee-Upload"):
        raise HttpError(415, "not_an_upload", say("An upload needs the header X-Referee-Upload."))


def _depth(body: object) -> int:
    depth, level = 0, [body]
    while level := [value for value in level if isinstance(value, list | dict)]:
        level = [inner for value in level for inner in (value.values() if isinstance(value, dict) else value)]
        depth += 1
    return depth
