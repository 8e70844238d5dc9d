"""The state, and a route for each command of the game."""

from functools import partial

from flask import Blueprint, Response, request

from engine.game import commands
from engine.game.requests import read_request
from web.context import backend
from web.streams import STREAM_LANGUAGE
from web.wire import answer, client_language, read_body

routes = Blueprint("game", __name__, url_prefix="/api")

COMMANDS: dict[str, type[commands.Command]] = {
    "/players": commands.Join,
    "/players/rename": commands.Rename,
    "/players/leave": commands.Leave,
    "/players/seat": commands.TakeSeat,
    "/players/handicap": commands.SetHandicap,
    "/round": commands.StartRound,
    "/round/draw": commands.DrawChip,
    "/round/skip": commands.SkipChip,
    "/round/award": commands.Award,
    "/chips/retire": commands.RetireChip,
    "/button": commands.PressButton,
    "/bids": commands.PlaceBid,
    "/bids/correct": commands.CorrectBid,
    "/bids/remove": commands.RemoveBid,
    "/hourglass/cancel": commands.CancelHourglass,
    "/hourglass/extra": commands.TakeExtraMinute,
    "/hourglass/end": commands.EndBidding,
    "/try/move": commands.TapMove,
    "/try/give-up": commands.GiveUp,
    "/try/reset": commands.RobotsAreBack,
    "/verdict": commands.Decide,
    "/answer": commands.Answer,
    "/position": commands.Correct,
    "/position/accept": commands.AcceptPosition,
    "/hint": commands.AskHint,
    "/hint/decline": commands.DeclineHint,
    "/pause": commands.SetPaused,
    "/settings": commands.SetOptions,
    "/game/end": commands.EndGame,
    "/game/new": commands.NewGame,
    "/undo": commands.Undo,
    "/redo": commands.Redo,
}


def _submit(kind: type[commands.Command]) -> Response:
    return answer(backend().submit(read_request(kind, read_body())))


for _path, _kind in COMMANDS.items():
    routes.add_url_rule(_path, _kind.__name__, partial(_submit, _kind), methods=["POST"])


@routes.get("/state")
def state() -> Response:
    return answer(backend().state())


@routes.get("/events")
def events() -> Response:
    """Only the head is made here: see `web.streams`."""
    if request.method == "GET":
        request.environ[STREAM_LANGUAGE] = client_language()
    return Response(iter(()), mimetype="text/event-stream", headers={"X-Accel-Buffering": "no"})
