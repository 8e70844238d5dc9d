"""One game with all that serves it: its journal, solver, camera, replays and panel."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial

from gpiozero import Factory

from engine.board import Face
from engine.game import commands
from engine.game.session import Session
from engine.game.transition import Result
from engine.notation import Json
from engine.phrases import Phrase, say
from hardware.cameras import Camera
from hardware.panel import Panel
from hardware.systemd import Notifier
from referee.camera.metered import MeteredCamera
from referee.demo.player import Demo
from referee.files.faces import OwnFaces
from referee.journal import Journal
from referee.journal.history import History
from referee.loop.camera_link import CameraLink
from referee.loop.game_loop import Follower, GameLoop
from referee.loop.game_settings import apply_edited_settings
from referee.loop.inbox import Inbox
from referee.loop.panel_link import PanelLink
from referee.loop.solver_link import SolverLink
from referee.loop.uploads import Uploads
from referee.replays.archive import ShowingArchive
from referee.replays.store import ReplayStore
from referee.reports.making import Reports
from referee.settings import Settings
from referee.workers import start_worker
from vision.reading.sections import faces_of
from web.translations import catalogue


class Table:
    """Open from its creation, and running from `start`, until `close`. Its settings never change."""

    loop: GameLoop
    panel: Panel
    reports: Reports

    def __init__(
        self,
        settings: Settings,
        source: Camera | Demo | None,
        clock: Callable[[], float],
        shut_down: Callable[[], None],
        earlier: "Table | None" = None,
    ) -> None:
        """The table closes the camera that it is given. `earlier` is the closed table that it replaces."""
        self.settings, self.language = settings, settings.language
        self.demo = source if isinstance(source, Demo) else None
        self.real_camera = None if source is None or isinstance(source, Demo) else MeteredCamera(source)
        self.inbox = inbox = Inbox(clock)
        if self.demo:
            self.demo.post = inbox.post
        data, notifier = settings.server.data, Notifier()
        with ExitStack() as parts:
            camera = self.demo.camera if self.demo else self.real_camera
            if camera:
                parts.callback(camera.close)
            self._journal = parts.enter_context(closing(Journal(data, inbox.nudge)))
            if earlier:
                self._keep_revisions_above(earlier.loop.state()["revision"])
            solver = parts.enter_context(closing(SolverLink(inbox.post)))
            self.faces = OwnFaces(data)
            store, worker = ReplayStore(data / "replays"), start_worker("replays")
            self.replays = ShowingArchive(store, worker, lambda shown: self.reports.record(shown))
            parts.callback(self.replays.close)
            self.camera = CameraLink(camera, settings, inbox, self.replays, self.faces)
            self.reports = Reports(settings, self.camera, self.replays)
            # lgpio keeps a closed pin claimed, so only the factory that had it can open it again.
            self._panel_link = self._link_panel(shut_down, earlier.panel.pin_factory if earlier else None)
            self.panel = parts.enter_context(closing(self._panel_link.panel))
            self.panel.start()
            # The panel comes first, so that no sound waits for the others.
            followers: list[Follower] = [self._panel_link.follow, self.camera.follow, solver.follow]
            followers += [self._tell_demo, lambda *_: notifier.alive()]
            self.loop = GameLoop(inbox, self._journal, followers, self._surroundings)
            self.history = History(
                self._journal, lambda: self.loop.session.game, self.loop.submit, self._keep_showings
            )
            self.uploads = Uploads(data, self.loop, solver, self.replays, self.faces)
            parts.callback(self.uploads.close)
            self._parts = parts.pop_all()

    def start(self) -> None:
        self.loop.start()
        self._parts.callback(self.loop.stop)
        self._parts.callback(self._pause_hourglass)
        apply_edited_settings(self.settings.game_table, self._journal, self.loop)
        self.camera.start()
        self._parts.callback(self.camera.stop)

    def close(self) -> None:
        self._parts.close()

    def faces_on_board(self) -> Sequence[Face]:
        board = self.camera.expected.board
        return faces_of(board, self.faces.known) if board else ()

    def _keep_showings(self, showing_ids: set[str]) -> None:
        """Delete the pictures of all others."""
        self.replays.keep(showing_ids)
        self.reports.keep(showing_ids)

    def _keep_revisions_above(self, revision: int) -> None:
        """The pages stay open while the journal changes, and ignore a state with a lower revision."""
        self._journal.set_note("revision", max(self._journal.note("revision", 0), revision + 1)).result()

    def _link_panel(self, shut_down: Callable[[], None], pin_factory: Factory | None) -> PanelLink:
        settings, inbox = self.settings, self.inbox
        make_panel = partial(
            Panel,
            pins=settings.pins,
            sound=settings.sound,
            language=settings.language,
            clock=inbox.clock,
            pin_factory=pin_factory,
        )
        return PanelLink(
            make_panel,
            catalogue(settings.language),
            inbox.post,
            shut_down,
            lambda: self.camera.describe()["state"],
        )

    def _tell_demo(self, event: object, before: Session, result: Result) -> None:
        if self.demo:
            self.demo.follow(result.session.game)

    def _pause_hourglass(self) -> None:
        """This stores the exact time left. After a power cut it is known to within two seconds."""
        playing = self.loop.session.game.open_round
        if playing and playing.hourglass:
            self.loop.submit(commands.Request(commands.SetPaused()))

    def _surroundings(self) -> Json:
        unsaved = say("The game cannot be saved: the disk is full or read-only. You can play on.")
        warnings: dict[str, Phrase | None] = {
            "not_saved": None if self._journal.saved else unsaved,
            "journal_recovered": self._journal.warning,
            "bad_face": self.faces.warning,
        }
        if self.panel.problems:
            warnings["panel"] = say("The button, buzzer or lights have a fault. The owner's page says more.")
        return {
            "camera": self.camera.describe(),
            "warnings": [{"code": code, "message": message} for code, message in warnings.items() if message],
            "cues": list(self._panel_link.cues),
            "speech": list(self._panel_link.speech),
            "simulation": self.demo and self.demo.describe(),
        }
