"""Setting the board from faces or from a photograph."""

from dataclasses import replace
from typing import BinaryIO, cast

from flask import Blueprint, Response, request

from engine import notation
from engine.board import Board, Face
from engine.errors import InputError
from engine.game import commands
from engine.game.requests import read_request
from engine.notation import Json
from engine.phrases import say
from engine.pieces import SIZE
from web import limits
from web.context import backend, context
from web.idempotency import run_once
from web.wire import answer, read_body, require_upload

routes = Blueprint("position", __name__)


@routes.get("/api/faces")
def faces() -> Response:
    table = backend().table
    known, laid = table.faces.known.values(), table.faces_on_board()
    return answer({"faces": list(map(_face_json, known)), "on_board": list(map(_face_json, laid))})


def _face_json(face: Face) -> Json:
    printed = notation.board_json(Board(face.walls, face.diagonals, face.targets))
    del printed["sections"]
    return {"id": face.id, "group": face.group, **printed}


@routes.post("/api/faces")
def save_face() -> Response:
    body = read_body()
    drawn = notation.read_board(body)
    symbols = [item.cell for part in (drawn.targets, drawn.diagonals) for item in part]
    if any(max(cell) >= SIZE // 2 for cell in [*symbols, *((wall.x, wall.y) for wall in drawn.walls)]):
        raise InputError("outside_face", say("A face has eight cells by eight, and lies in the north-west."))
    if len(set(symbols)) < len(symbols):
        raise InputError("cell_taken", say("Two things are printed on one cell."))
    face = Face(None, None, drawn.walls, drawn.targets, drawn.diagonals)
    return run_once(body, lambda: {"id": backend().table.faces.save(face)})


@routes.post("/api/position/sections")
def lay_sections() -> Response:
    body = read_body()
    names = notation.read_list(body.get("sections"), "sections")
    if len(names) != 4:
        raise notation.invalid("sections", names, "four face ids")
    board = Board.from_faces([_chosen_face(name, quarter) for quarter, name in enumerate(names)])
    asked = read_request(commands.Command, body)
    return answer(backend().submit(replace(asked, command=commands.Correct(board=board))))


def _chosen_face(name: object, quarter: int) -> Face:
    """None keeps what lies there."""
    table = backend().table
    if name is None and (laid := table.faces_on_board()):
        return laid[quarter]
    if isinstance(name, str) and (face := table.faces.known.get(name)):
        return face
    raise InputError("unknown_face", say("Choose a known face for each of the four sections."))


@routes.post(limits.PHOTO_PATH)
def read_photo() -> Response:
    require_upload()
    by = read_request(commands.Command, request.args).by

    def read() -> Json:
        with context().uploads.slot():
            return backend().table.uploads.read_photo(cast(BinaryIO, request.stream), by)

    return run_once(request.args, read)
