"""How the camera is doing and what to change about it, in words that each phone can translate."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.phrases import Phrase, say
from hardware.cameras import CameraState
from referee.camera.watching import TableState
from vision.reading.messages import advice_phrase, flaw_phrase

FAULT = say("Something went wrong while watching the table. The referee has started looking again.")
CORNERS_UNSAVED = say("The corners could not be saved, so they only hold until the referee is switched off.")
DIM = say("There is little light, so moving robots will be blurred. Switch on another lamp.")
REPLAYS_UNSAVED = say("The disk is full or read-only, so only the last few replays are kept.")
TOO_SLOW = say(
    "The referee is too slow for the camera and misses frames, so more tries will be unsure. "
    "Close other programs, cool the Pi, or lower the camera's resolution."
)
STARTING = say("The camera is starting.")

_CAMERA = {
    CameraState.STARTING: STARTING,
    CameraState.ABSENT: say("No camera is connected. Check its cable."),
    CameraState.BUSY: say("Another program is using the camera. Close that program."),
    CameraState.FROZEN: say("The camera's picture has frozen. The referee is opening it again."),
    CameraState.UNPLUGGED: say("The camera was unplugged. Plug it in again."),
    CameraState.FAILED: say("The camera does not work. Run: referee doctor"),
}


class Status(NamedTuple):
    state: str
    """Either "ready", "no_board", or a `CameraState` other than live."""
    advice: tuple[Phrase, ...] = ()


def describe(camera: CameraState, table: TableState, warnings: Sequence[Phrase]) -> Status:
    if camera is not CameraState.LIVE:
        return Status(str(camera), (_CAMERA[camera], *warnings))
    if table.view:
        findings = table.findings
        advice = [advice_phrase(each) for each in findings.advice] if findings else []
        flaws = [flaw_phrase(findings.reading.flaw)] if findings and findings.reading.flaw else []
        return Status("ready", (*flaws, *advice, *warnings))
    if table.refusal:
        return Status("no_board", (table.refusal.phrase, *warnings))
    return Status("failed" if FAULT in warnings else "starting", tuple(warnings))
