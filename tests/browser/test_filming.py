"""With no live camera, a phone films one try and uploads it."""

from engine.notation import board_json, chip_json, robots_json
from tests.support.films import chip_of, film_a_try


def test_a_film_is_refused_clearly_or_gets_its_verdict(room, tmp_path):
    puzzle, moves = film_a_try(film := tmp_path / "try.avi")
    room.post("position", board=board_json(puzzle.board), robots=robots_json(puzzle.robots))
    ana = room.phone("Ana")
    room.begin_try(moves, chip=chip_json(chip_of(puzzle)))

    def upload(file):
        with ana.page.expect_file_chooser() as chooser:
            ana.page.get_by_text("Film the try").click()
        chooser.value.set_files(file)

    upload({"name": "try.mp4", "mimeType": "video/mp4", "buffer": b"no video"})
    ana.shows("That film cannot be used.")
    upload(film)
    ana.shows("Ana wins the chip!")
    assert [(tried["verdict"], tried["count"]) for tried in room.state["last_round"]["tries"]] == [
        ("success", moves)
    ]
