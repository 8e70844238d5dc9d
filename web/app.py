"""The Flask app: languages, the guard, refusals and headers. The routes are in `web.routes`."""

import logging
import mimetypes

from flask import Flask, Response, g, make_response, render_template, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from engine.errors import FaultError, InputError, RefereeError
from web import limits
from web.backend import Backend
from web.context import Context, backend, context
from web.guard import refuse_other_sites
from web.idempotency import FirstAnswers
from web.routes import BLUEPRINTS
from web.translations import LANGUAGES, catalogue
from web.wire import HttpError, answer, client_language, plain_refusal, too_large

log = logging.getLogger(__name__)

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; object-src 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(supplied: Backend) -> Flask:
    # Some systems map .js to text/plain, which browsers refuse for modules.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.extensions["referee"] = Context(supplied)
    app.extensions["first_answers"] = FirstAnswers()
    for language in LANGUAGES:
        catalogue(language)  # Now, rather than in the middle of a round.
    app.jinja_env.globals.update(language=client_language, _=_translate)
    app.before_request(_choose_language)
    app.before_request(_check_request)
    app.after_request(_add_headers)
    app.register_error_handler(Exception, _refuse)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    return app


def _choose_language() -> None:
    accepted = [tag.lower().replace("_", "-").partition("-")[0] for tag, q in request.accept_languages if q]
    wishes = [request.args.get("language"), request.cookies.get("language"), *accepted]
    g.language = next((wish for wish in wishes if wish in LANGUAGES), backend().table.language)


def _translate(text: str) -> str:
    return catalogue(client_language()).gettext(text)


def _is_api() -> bool:
    return request.path.startswith("/api/") or request.method not in ("GET", "HEAD")


def _check_request() -> None:
    if sum(len(name) + len(value) for name, value in request.headers) > limits.HEADER_BYTES:
        raise plain_refusal(431)
    refuse_other_sites()
    if not request.path.startswith("/static/"):
        context().guard.admit(None if _is_api() else request.args.get("code"))
    if (request.content_length or 0) > limits.body_bytes(request.path):
        raise too_large(request.path)


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _refuse(error: Exception) -> Response:
    refusal = _as_refusal(error)
    if _is_api() or "text/html" not in request.accept_mimetypes.values():
        response = answer({"code": refusal.code, "error": refusal.phrase}, refusal.status)
    else:
        message = refusal.phrase.render(catalogue(client_language()))
        page = render_template("refused.html", message=message, asks_code=refusal.status in (403, 429))
        response = make_response(page, refusal.status)
    if refusal.retry_seconds:
        response.headers["Retry-After"] = str(refusal.retry_seconds)
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response


def _as_refusal(error: Exception) -> HttpError:
    if isinstance(error, HttpError):
        return error
    if isinstance(error, RefereeError):
        status = 400 if isinstance(error, InputError) else 500 if isinstance(error, FaultError) else 409
        return HttpError(status, error.code, error.phrase)
    if isinstance(error, HTTPException):
        return plain_refusal(error.code or 400)
    log.error("%s %s failed", request.method, request.path, exc_info=error)
    return plain_refusal(500)
