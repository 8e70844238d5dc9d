"""With no camera or an unsure one, the table has the last word."""

import cv2
from playwright.sync_api import expect

from engine.game.events import CameraChanged, TryFollowed
from engine.moves import Reason
from engine.phrases import Phrase
from engine.verdict import Outcome, Progress, Verdict
from simulation.stills import random_still
from tests.web.tables import BOARD, CHIP, ROBOTS, SECTIONS, WAY


def begin_try(room, moves):
    room.post("round", target=CHIP)
    room.post("bids", player=1, moves=moves)
    room.post("hourglass/end")


def test_moves_are_tapped_on_a_board_turned_to_ones_seat(laid_room):
    ana = laid_room.phone("Ana")
    begin_try(laid_room, len(WAY))
    ana.tap("Turn the board to my seat")
    # Red stands top right now, and the table's down, right, up are this seat's left, down, right.
    ana.tap("left")
    expect(ana.page.locator(".counter b")).to_have_text("1")
    ana.is_accessible()
    ana.tap_board(10.5, 6.5)
    expect(ana.page.locator(".counter b")).to_have_text("2")
    ana.tap("right")
    ana.shows("Ana wins the chip!")
    assert [move["direction"] for move in laid_room.state["last_round"]["tries"][0]["moves"]] == WAY


def test_an_unsure_verdict_is_left_to_the_table(laid_room):
    room, loop = laid_room, laid_room.service.loop
    ana = room.phone("Ana", color_scheme="dark")
    loop.post(CameraChanged(sees_board=True))
    begin_try(room, 3)
    doubt = Verdict(Outcome.UNSURE, Reason.NOT_SEEN, Phrase("Red was hidden."))
    loop.post(TryFollowed(loop.session.live.following.attempt.id, Progress((), doubt)))
    question = ana.page.locator(".question")
    expect(question).to_contain_text("Red was hidden.")
    expect(question.get_by_role("button")).to_have_text(["It counts", "It failed"])
    ana.is_accessible()
    ana.tap("It counts")
    ana.shows_scores(1)


def test_a_robot_and_the_chip_are_corrected_in_two_taps(laid_room):
    table = laid_room.television()
    laid_room.post("round", target=CHIP)
    table.shows("the red planet")
    table.tap_board(0.5, 0.5)
    table.tap_board(3.5, 4.5)
    laid_room.wait_for(lambda state: state["robots"] == {**ROBOTS, "red": [3, 4]})
    table.tap("Correct the chip")
    table.is_accessible()
    table.tap("the vortex")
    table.shows("Target: the vortex")

    board = table.page.get_by_role("application")
    for key in ["ArrowRight"] * 3 + ["ArrowDown"] * 4 + ["Enter", "ArrowDown", "Enter"]:
        board.press(key)
    laid_room.wait_for(lambda state: state["robots"]["red"] == [3, 5])


def test_the_board_is_built_from_faces_and_corrected_wall_by_wall(room):
    phone = room.screen()
    phone.tap("Choose the sections")
    for corner, face in zip(("Top left", "Top right", "Bottom right", "Bottom left"), SECTIONS, strict=True):
        phone.tap(corner, f"Face {face}")
    room.wait_for(lambda state: state["board"] == BOARD)
    phone.tap("Top right")
    expect(phone.button("Face 2A")).to_have_attribute("aria-pressed", "true")
    phone.tap("None of these: correct it wall by wall")
    phone.tap_board(4.5, 3.9, size=8)
    phone.is_accessible()
    phone.tap("Save and use this face", "Done")
    room.wait_for(lambda state: sorted(state["board"]["walls"]) == sorted([*BOARD["walls"], [12, 3, "S"]]))

    phone.tap("Place the robots")
    for x, colour in enumerate(["red", "green", "blue", "yellow"]):
        phone.shows(f"really stands: {colour}")
        phone.tap_board(x + 0.5, 0.5)
    room.wait_for(lambda state: list(state["robots"].values()) == [[x, 0] for x in range(4)])


def test_a_photograph_is_uploaded_and_the_table_says_who_won(room):
    image, truth = random_still(0, max_tilt=20)
    ana = room.phone("Ana")
    upload = ana.page.get_by_label("Photograph the board")
    photo = {"name": "board.jpg", "mimeType": "image/jpeg"}
    upload.set_input_files({**photo, "buffer": b"no picture"})
    expect(ana.page.locator(".toast")).to_contain_text("picture")
    upload.set_input_files({**photo, "buffer": cv2.imencode(".jpg", image)[1].tobytes()})
    expect(ana.page.get_by_role("application")).to_be_visible()
    assert room.state["board"]["sections"] == list(truth["sections"])
    room.post("round", target=CHIP)
    ana.shows("Find a way!")
    ana.tap("Correct something", "Who won?", "Ana")
    ana.shows_scores(1)
