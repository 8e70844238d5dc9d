"""The pages. Each is the same shell, which the scripts fill."""

from datetime import timedelta

from flask import Blueprint, Response, make_response, redirect, render_template, request, url_for
from werkzeug.wrappers import Response as AnyResponse

from web.context import backend
from web.guard import CODE_COOKIE
from web.translations import messages
from web.wire import client_language, encode

routes = Blueprint("pages", __name__)


@routes.get("/", defaults={"page": "phone"})
@routes.get("/<any(table, setup, history):page>")
def show(page: str) -> AnyResponse:
    if "code" not in request.args:
        return make_response(render_template("page.html", page=page))
    # The code leaves the address bar, which others can read on a television.
    response = redirect(url_for(".show", page=page), 303)
    code = backend().access.table_code
    response.set_cookie(CODE_COOKIE, code, max_age=timedelta(days=365), httponly=True, samesite="Lax")
    return response


@routes.get("/messages.js")
def script_messages() -> AnyResponse:
    """The catalogue as a module, so that the scripts have it before they draw anything."""
    language = client_language()
    response = Response(
        b"export default %b;\n" % encode(messages(language), language), mimetype="text/javascript"
    )
    response.headers["Cache-Control"] = "private, no-cache"
    response.add_etag()
    return response.make_conditional(request)
