"""What the pages need from the rest of the program. `referee` supplies it.

Every method may be called from many threads at once. Returned data is JSON-like and may hold `Phrase`s,
which are rendered in each client's language. A refusal is an `InputError` (400) or a `RefusedError` (409),
and a failure a `FaultError` (500). docs/routes.md lists the fields.
"""

from collections.abc import Mapping, Sequence
from typing import BinaryIO, Protocol

from engine.board import Face
from engine.game.commands import Request
from engine.notation import Json
from engine.phrases import say
from engine.pieces import Color, Direction

Corners = Sequence[tuple[float, float]]
"""North-west, north-east, south-east, south-west, as fractions of the picture's width and height."""

NO_PICTURE = say("The camera has no picture.")
UNREACHABLE = say("Phones cannot reach this referee.")


class Camera(Protocol):
    def view(self, language: str) -> bytes | None:
        """A JPEG of the newest frame with the reading drawn over it."""

    def set_corners(self, corners: Corners | None) -> None:
        """None lets the referee find the board again by itself."""


class Replays(Protocol):
    def replay(self, showing_id: str) -> bytes | None:
        """An animated WebP."""

    def exported_try(self, showing_id: str) -> bytes | None:
        """What `referee verify` judges again."""


class Reports(Protocol):
    def of_showing(
        self, showing_id: str, success: bool | None, moves: tuple[tuple[Color, Direction], ...] | None
    ) -> Json:
        """Make a report, with what the reporter says: `id`, `bytes`, `puzzle`, `success` and `moves`."""

    def of_reading(self) -> Json:
        """Make a report of the reading that the present position came from: `id` and `bytes`."""

    def open(self, report_id: str) -> BinaryIO | None: ...

    def preview(self, report_id: str) -> bytes | None:
        """An animated WebP of the report's pictures."""


class Uploads(Protocol):
    def judge_film(self, film: BinaryIO) -> Json:
        """Give the game the try in this video, as a showing of the open round: `showing`, its id."""

    def read_photo(self, photo: BinaryIO, by: int | None) -> Json:
        """Set the board, the robots and the chip from a photograph."""


class Faces(Protocol):
    known: dict[str, Face]
    """The printed faces and the saved ones, by id."""

    def save(self, face: Face) -> str:
        """Keep a face of the table's own, given as it lies in the north-west, and return its id."""


class History(Protocol):
    def games(self) -> list[Json]:
        """Newest first, the present one too if it has a round. Each has:

        `game`, `started` (ISO 8601 or None), `finished`, `players` [{id, name, chips}], `winners` (ids)
        and `round_count`.
        """

    def game_record(self, number: int) -> Json | None:
        """As in `games`, with `settings`, and `rounds`: the `round_json` of each round that is over."""

    def figures(self) -> list[Json]:
        """For each name: `name`, `games`, `wins`, `chips`, `bids`, `first_bids`, `tries`, `successes`,
        `shortest` (chips won in the fewest moves) and `suggested` {delay, extra_moves}."""

    def delete_history(self) -> None: ...


class Table(Protocol):
    """One game with its camera. A change of the camera or the settings replaces it, so never keep one."""

    language: str
    """For a browser that asks for none of ours."""

    @property
    def camera(self) -> Camera: ...

    @property
    def replays(self) -> Replays: ...

    @property
    def reports(self) -> Reports: ...

    @property
    def uploads(self) -> Uploads: ...

    @property
    def faces(self) -> Faces: ...

    @property
    def history(self) -> History: ...

    def faces_on_board(self) -> Sequence[Face]:
        """The present board taken apart, clockwise from the north-west. Empty while there is none."""


class Access(Protocol):
    @property
    def table_code(self) -> str: ...

    @property
    def has_pin(self) -> bool: ...

    def check_pin(self, pin: str) -> bool: ...

    def set_pin(self, pin: str) -> None: ...

    def renew_code(self) -> None: ...

    def join_urls(self, path: str = "/") -> list[str]:
        """The links that let a phone in, code included, the likeliest first. Empty on loopback only."""

    def let_phones_in(self) -> None:
        """Listen on the network too, and not only on loopback."""

    def serve_https(self) -> int:
        """Make the certificate if there is none, serve HTTPS beside HTTP, and return its port."""


class Phone(Protocol):
    def receive(self, token: str, jpeg: bytes, captured: float, turn: int) -> None:
        """A frame, its capture time in seconds by the phone's clock, and the screen's turn in degrees."""


class Owner(Protocol):
    def settings(self) -> Json:
        """Those that `change_settings` takes, as they hold now."""

    def change_settings(self, changes: Mapping[str, object]) -> None: ...

    def cameras(self) -> list[Json]:
        """The attached ones, each with `source` and `name`."""

    def checks(self) -> list[Json]:
        """The doctor's findings, each with `part`, `status`, `message` and `mend`."""

    def try_sound(self) -> None: ...

    def card(self) -> str:
        """The card to print, as a page of HTML."""


class Backend(Protocol):
    require_code: bool
    """Whether this machine's own browser counts as a guest's."""

    @property
    def table(self) -> Table: ...

    @property
    def access(self) -> Access: ...

    @property
    def phone(self) -> Phone: ...

    @property
    def owner(self) -> Owner: ...

    def state(self) -> Json:
        """`engine.game.view.view` as of this moment, without waiting for the game's loop, and:

        `revision`, `saved`, `camera` {state, advice, corners, manual}, `warnings` and `simulation`.
        """

    def wait_for_change(self, revision: int, timeout: float) -> int:
        """Wait until the revision is above this one, or the time is up. Return the present revision."""

    def submit(self, request: Request) -> Json:
        """Return the answer once the change is on the disk and in `state()`."""

    def simulate(self, action: str) -> None:
        """One of `state()["simulation"]["actions"]`. Refused at a real table."""

    def shut_down(self) -> None: ...

    def claim_camera(self, device: str | None, take_over: bool) -> Json:
        """Make a phone the camera. Returns its `token`, and the `resolution` and `frame_rate` to send."""

    def release_camera(self, token: str | None) -> None: ...
