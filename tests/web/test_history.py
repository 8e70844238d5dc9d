import csv
import io
import sqlite3
from contextlib import closing

import pytest

from engine.game import commands
from engine.pieces import VORTEX
from referee.journal import Journal
from tests.web.tables import open_table, post
from web.exports import as_text


@pytest.fixture
def played(client):
    """One game with a failed and a good try, then a round without bids in the next."""
    formula, zoe = (post(client, "players", name=name)["id"] for name in ("=1+1", 'Zoé, "Z"'))
    post(client, "round", target="vortex")
    post(client, "bids", player=formula, moves=4)
    post(client, "bids", player=zoe, moves=6)
    post(client, "hourglass/end")
    post(client, "verdict", success=False)
    post(client, "verdict", success=True)
    post(client, "game/end")
    post(client, "game/new")
    post(client, "round", target="red-circle")
    post(client, "round/skip")


def test_the_overview_lists_games_and_players(client, played):
    overview = client.get("/api/history").json
    assert [(game["game"], game["finished"]) for game in overview["games"]] == [(2, False), (1, True)]
    assert {row["name"]: row["wins"] for row in overview["players"]} == {"=1+1": 0, 'Zoé, "Z"': 1}


def test_the_json_export_has_a_format_and_every_game(client, played):
    exported = client.get("/api/history/export.json").json
    assert exported == {"format": 1, "games": [client.get(f"/api/history/{n}").json for n in (1, 2)]}


def test_an_empty_history_exports(client):
    assert client.get("/api/history/export.json").json == {"format": 1, "games": []}
    assert len(client.get("/api/history/export.csv").text.splitlines()) == 1


def test_the_csv_export_has_a_row_for_each_bid(client, played):
    rows = csv.DictReader(io.StringIO(client.get("/api/history/export.csv").data.decode("utf-8-sig")))
    columns = ("format", "game", "chip", "winner", "player", "bid", "first_bidder", "verdict")
    assert [tuple(row[column] for column in columns) for row in rows] == [
        ("1", "1", "vortex", 'Zoé, "Z"', "'=1+1", "4", "1", "failure"),
        ("1", "1", "vortex", 'Zoé, "Z"', 'Zoé, "Z"', "6", "0", "success"),
        ("1", "2", "red-circle", "", "", "", "", ""),
    ]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("Anne-Marie", "Anne-Marie"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("＝1", "'＝1"),
        ("a;=1", "a;'=1"),
        ('a; "=1', "a;' \"=1"),
    ],
)
def test_names_stay_text_in_spreadsheets(name, cell):
    assert as_text(name) == cell


def test_deleting_keeps_the_present_game(service, client, played):
    service.access.set_pin("4711")
    assert client.post("/api/history/delete", json={"pin": "1"}).status_code == 403
    assert len(client.get("/api/history").json["games"]) == 2
    post(client, "history/delete", pin="4711")
    assert [game["game"] for game in client.get("/api/history").json["games"]] == [2]


def test_deleting_takes_a_finished_game_off_the_table_and_tells_the_screens(service, client, played):
    post(client, "game/end")
    step = client.get("/api/state").json["step"]
    service.table.history.delete_history()
    state = client.get("/api/state").json
    assert (client.get("/api/history").json["games"], state["phase"], state["undo"]) == ([], "setup", None)
    assert state["step"] > step


def test_the_history_follows_a_game_that_goes_on_after_its_rematch_was_undone(client, played):
    assert client.get("/api/history").json["games"][1]["round_count"] == 1
    for _ in range(4):
        post(client, "undo")
    post(client, "round", target="red-circle")
    post(client, "round/skip")
    post(client, "game/new")
    assert [game["round_count"] for game in client.get("/api/history").json["games"]] == [2]


def test_the_csv_export_leaves_the_moves_empty_if_none_were_entered(client, played):
    rows = csv.DictReader(io.StringIO(client.get("/api/history/export.csv").data.decode("utf-8-sig")))
    assert {row["moves"] for row in rows} == {""}


def overview(service):
    return service.table.history.games(), service.table.history.figures()


@pytest.fixture
def seen_before(tmp_path):
    """The overview of a game that Ana won, before the table was switched off."""
    with open_table(tmp_path) as service:
        for command in (commands.Join("Ana"), commands.StartRound(VORTEX), commands.Award(1)):
            service.submit(commands.Request(command))
        service.submit(commands.Request(commands.NewGame(keep_players=False)))
        return overview(service)


def test_no_past_game_is_read_again_after_a_restart(tmp_path, seen_before, monkeypatch):
    monkeypatch.delattr(Journal, "game")
    with open_table(tmp_path) as service:
        assert overview(service) == seen_before
    assert [(row["name"], row["chips"]) for row in seen_before[1]] == [("Ana", 1)]


def test_torn_digests_are_worked_out_again(tmp_path, seen_before):
    with closing(sqlite3.connect(tmp_path / "journal.sqlite")) as connection, connection:
        tear = "UPDATE notes SET value = replace(value, 'Ana', 'Anx') WHERE name = 'digests'"
        assert connection.execute(tear).rowcount == 1
    with open_table(tmp_path) as service:
        assert overview(service) == seen_before


def test_deleting_leaves_no_name_in_the_digests(tmp_path, seen_before):
    with open_table(tmp_path) as service:
        service.table.history.delete_history()
        assert overview(service) == ([], [])
    assert not any(b"Ana" in path.read_bytes() for path in tmp_path.glob("*.sqlite*"))
