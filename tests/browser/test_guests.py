"""Getting in, each phone's own language and theme, the history, and the host."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.tables import CHIP, wait_until


def test_a_guest_types_the_code_and_joins_by_keyboard(room):
    guest = room.screen(with_code=False, color_scheme="dark")
    expect(guest.page.locator("html")).to_have_attribute("data-theme", "dark")
    guest.is_accessible()
    guest.page.get_by_label("Table code").fill(room.service.access.table_code.lower())
    guest.page.keyboard.press("Enter")
    guest.page.get_by_label("Your name").fill("<img src=x> & {name}")
    guest.is_accessible()
    guest.page.keyboard.press("Enter")
    expect(guest.page.locator(".player .name")).to_have_text("<img src=x> & {name}")
    guest.button("Menu").press("Enter")
    expect(guest.page.get_by_role("dialog")).to_be_focused()
    guest.page.keyboard.press("Escape")
    expect(guest.button("Menu")).to_be_focused()


def test_a_new_phone_takes_over_renames_and_leaves(room):
    room.post("players", name="Ana")
    phone = room.screen()
    phone.page.get_by_label("Your name").fill("ana ")
    phone.tap("Join", "Choose another name")
    phone.page.get_by_text("I am already playing").click()
    phone.tap("Ana", "Menu", "Rename or leave")
    phone.page.get_by_label("Name", exact=True).fill("Anna")
    phone.tap("Rename")
    phone.shows("Ana is now Anna.")
    phone.tap("Menu", "Rename or leave", "Leave the game")
    expect(phone.page.get_by_label("Your name")).to_be_visible()


def test_each_phone_has_its_own_language_and_theme(laid_room):
    room = laid_room
    french, other = room.screen("/?language=fr"), room.screen()
    other.tap("Menu", "Dark")
    other.is_accessible()
    other.tap("Deutsch")
    expect(other.page.locator("html")).to_have_attribute("lang", "de")
    expect(other.page.locator("html")).to_have_attribute("data-theme", "dark")
    room.post("round", target=CHIP)
    room.post("bids", player=room.post("players", name="Ana")["id"], moves=3)
    room.post("hourglass/end")
    room.post("verdict", success=True)
    french.shows("Ana gagne le jeton")
    french.shows("La table valide l’essai.")
    other.shows("Ana gewinnt den Chip!")
    other.shows("Der Tisch lässt den Versuch gelten.")


@pytest.fixture
def history(laid_room):
    """The history page, after one game."""
    laid_room.join("Ana")
    laid_room.win_round(3)
    laid_room.post("game/end")
    return laid_room.screen("/history")


def test_a_game_that_was_deleted_since_the_list_was_loaded_says_so(laid_room, history):
    history.shows("Game 1")
    history.page.route(re.compile(r"/api/history\?"), lambda route: route.abort())  # The list stays as it is.
    laid_room.service.table.history.delete_history()
    history.page.get_by_text("Game 1").click()
    history.shows("This game has been deleted.")


def test_a_game_is_asked_for_again_if_the_referee_was_busy(history):
    game = re.compile(r"/api/history/1\?")
    history.page.route(game, lambda route: route.fulfill(status=503, json={}), times=1)
    with history.page.expect_response(lambda response: bool(game.search(response.url)) and response.ok):
        history.page.get_by_text("Game 1").click()
    expect(history.page.get_by_text("This game has been deleted.")).to_have_count(0)


def test_the_history_is_read_exported_and_deleted_with_the_pin(laid_room):
    room = laid_room
    room.service.access.set_pin("4711")
    room.post("round", target=CHIP)
    room.post("bids", player=room.post("players", name="Ana")["id"], moves=3)
    room.post("hourglass/end")
    room.post("try/move", robot="red", direction="down")
    room.post("verdict", success=True)
    room.post("game/end")
    history, other = room.screen("/history"), room.screen("/history")
    other.shows("Game 1")
    history.page.get_by_text("Game 1").click()
    history.shows("Ana wins the chip!")
    history.is_accessible()
    history.page.locator(".round-line").click()
    expect(history.page.get_by_role("img", name="Replay")).to_be_visible()
    history.is_accessible()
    history.tap("Close")
    with history.page.expect_download() as download:
        history.page.get_by_role("link", name="Export as CSV").click()
    assert "red-square,won,Ana" in download.value.path().read_text()

    history.tap("Delete the history")
    for pin, told in (("1234", "That is not the host PIN."), ("4711", "No round has been played yet.")):
        history.page.get_by_label("Host PIN").fill(pin)
        history.page.keyboard.press("Enter")
        history.shows(told)
    other.shows("No round has been played yet.")
    history.tap("Menu", "Shut down")
    history.page.get_by_label("Host PIN").fill("4711")
    history.page.keyboard.press("Enter")
    history.shows("The referee is shutting down.")
    assert room.service.stopping.is_set()
    history.page.evaluate("() => { window.EventSource = window.fetch = () => (window.retried = true); }")
    history.page.evaluate("['online', 'offline'].forEach((name) => dispatchEvent(new Event(name)))")
    assert not history.page.evaluate("window.retried")


def test_a_phone_is_not_taken_for_another_tables_player_with_its_number(room):
    room.join("Oskar")
    phone = room.screen()
    for stored, title in [
        ({"player": 1, "key": "of another table", "name": "Oskar"}, "Ricochet Referee"),
        ({"player": 1, "name": "Nina"}, "Ricochet Referee"),
        ({"player": 1, "name": "Oskar"}, "Oskar"),  # As stored before players had keys.
    ]:
        phone.page.evaluate(
            "(stored) => localStorage.setItem('preferences-1', JSON.stringify(stored))", stored
        )
        phone.page.reload()
        expect(phone.page.locator(".bar .title")).to_have_text(title)


def test_back_closes_a_sheet_and_leaves_the_page_once_none_is_open(room):
    phone = room.screen("/history")
    phone.page.get_by_role("link", name="Back").click()
    phone.shows("Ready to play?")
    phone.tap("Menu")
    phone.page.go_back()
    expect(phone.page.get_by_role("dialog")).to_be_hidden()
    phone.tap("Menu", "Close")
    wait_until(lambda: phone.page.evaluate("history.state") is None)
    phone.page.go_back()
    phone.shows("No round has been played yet.")
