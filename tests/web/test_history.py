import csv
import io

import pytest

from tests.web.tables import post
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
