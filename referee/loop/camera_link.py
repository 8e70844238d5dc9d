"""Between the game and the camera: it runs the frame loop, and tells it what the game expects to see."""

from engine.errors import RefusedError
from engine.game.expectation import Expectation
from engine.game.session import Session
from engine.game.transition import Result, expectation
from engine.notation import Json
from engine.phrases import say
from hardware.cameras import Camera, CameraState
from referee.camera.choice import source_kind
from referee.camera.frame_loop import FrameLoop
from referee.camera.phone import PHONE_MISSING
from referee.demo.camera import SimulatedCamera
from referee.files.faces import OwnFaces
from referee.loop.inbox import Inbox
from referee.replays.archive import ShowingArchive
from referee.settings import Settings
from vision.watching import Findings
from web.backend import Corners
from web.translations import catalogue


class CameraLink:
    """A table with no camera has one too."""

    def __init__(
        self,
        camera: Camera | None,
        settings: Settings,
        inbox: Inbox,
        archive: ShowingArchive,
        faces: OwnFaces,
    ) -> None:
        self.game, self.expected = Session().game, Expectation()
        self.start_findings: Findings | None = None
        """The last reading before the open round's first showing."""
        self._source, self._archive = source_kind(settings.camera_source), archive
        self._frame_loop: FrameLoop | None = None
        if camera:
            self._frame_loop = FrameLoop(
                camera,
                inbox.post,
                settings.server.data,
                archive.store,
                archive=archive,
                faces=lambda: faces.known,
                clock=inbox.clock,
                own_clock=isinstance(camera, SimulatedCamera),
            )

    def start(self) -> None:
        if self._frame_loop:
            self._frame_loop.start()

    def stop(self) -> None:
        if self._frame_loop:
            self._frame_loop.stop()

    def follow(self, event: object, before: Session, result: Result) -> None:
        self.game, self.expected = result.session.game, expectation(result.session)
        self._archive.label(self.expected.calls)
        if self._frame_loop:
            self._frame_loop.expect(self.expected)
            if not (self.game.open_round and self.game.open_round.showings):
                self.start_findings = self._frame_loop.findings

    def describe(self) -> Json:
        """The state's `camera`."""
        loop = self._frame_loop
        state, advice = loop.status if loop else ("none", ())
        if self._source == "phone" and state == CameraState.ABSENT:
            advice = (PHONE_MISSING,)
        return {
            "source": self._source,
            "state": state,
            "advice": list(advice),
            "corners": loop and loop.corners,
            "manual": bool(loop and loop.manual),
            "slow": bool(loop and loop.is_slow),
        }

    def view(self, language: str) -> bytes | None:
        return self._frame_loop.view_jpeg(catalogue(language)) if self._frame_loop else None

    def set_corners(self, corners: Corners | None) -> None:
        if self._frame_loop is None:
            raise RefusedError("no_camera", say("There is no camera."))
        self._frame_loop.set_corners(corners)
