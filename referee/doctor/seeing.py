"""The camera, its view of the board, and the light."""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import reduce
from pathlib import Path

import cv2

from calibration import check_view
from engine.errors import InputError
from engine.names import chip_name
from engine.phrases import Phrase, say
from hardware.cameras import Camera, CameraState, CameraStatus, Frame
from hardware.cameras.camera import Image
from referee.camera.choice import falls_back_to_simulation, open_real_camera
from referee.camera.status import DIM
from referee.doctor.findings import Finding, Health
from referee.files.errors import writing
from referee.files.faces import load_faces
from referee.settings import Settings
from vision.reading.messages import advice_phrase, flaw_phrase
from vision.reading.overlay import draw_reading
from vision.reading.table import Reading, read_table
from web.backend import NO_PICTURE

_OPENING_SECONDS = 40
_WATCHING_SECONDS = 1.5
_FEWEST_FRAMES_A_SECOND = 8
_OF_LIGHT = {"too_dark", "too_bright", "flicker", "glare", "shadow"}

CAMERA_MENDS = {
    CameraState.ABSENT: say(
        "With the power off, push the ribbon cable home at both ends, the right way round, "
        "or plug the USB camera in again."
    ),
    CameraState.BUSY: say("Stop the other program, or the referee that is already running."),
    CameraState.FROZEN: say("Check the cable and the power supply, then switch off and on again."),
    CameraState.UNPLUGGED: say("Check the cable, or try another USB socket."),
}


def check_seeing(settings: Settings, picture_file: Path | None = None) -> Iterator[Finding]:
    """Raises `InputError` if the source names no camera, or `picture_file` cannot be written."""
    source, frame = settings.camera_source, None
    if falls_back_to_simulation(source):
        message = "No camera was found, so `referee serve` shows the simulated table."
        yield Finding(
            "camera", Health.WARNING, message, "Plug in a USB camera, or use a phone: --camera phone"
        )
    elif camera := open_real_camera(settings):
        with closing(camera):
            times, frame = _watch(camera)
            yield check_frame_rate(camera.status, times, settings.camera.frame_rate)
    else:
        yield Finding("camera", Health.UNTESTED, f"The camera is set to {source}.")
    if frame is None:
        yield from untested_view()
        return
    findings, reading = judge_picture(frame.image, settings.server.data)
    yield from findings
    if picture_file is not None:
        image = draw_reading(frame.image, reading) if reading else frame.image
        suffix = ".png" if picture_file.suffix.lower() == ".png" else ".jpg"
        with writing(picture_file):
            picture_file.write_bytes(cv2.imencode(suffix, image)[1].tobytes())


def _watch(camera: Camera) -> tuple[list[float], Frame | None]:
    """Return the times of some seconds of frames, and the last of them if any came."""
    deadline = time.monotonic() + _OPENING_SECONDS
    while (frame := camera.next_frame(0.1)) is None:
        if _has_failed(camera.status) or time.monotonic() > deadline:
            return [], None
    times = [frame.time]
    while times[-1] < times[0] + _WATCHING_SECONDS and (following := camera.next_frame(2)):
        frame = following
        times.append(frame.time)
    return times, frame


def _has_failed(status: CameraStatus) -> bool:
    """A camera that is slow to send its first frame counts as frozen for a moment, so that is waited out."""
    return not status.is_guess and status.state not in (CameraState.LIVE, CameraState.FROZEN)


def check_frame_rate(status: CameraStatus, times: list[float], asked: int) -> Finding:
    if status.state is not CameraState.LIVE or len(times) < 2:
        message = status.detail or NO_PICTURE
        return Finding("camera", Health.FAULT, message, CAMERA_MENDS.get(status.state))
    rate = (len(times) - 1) / (times[-1] - times[0])
    message = say("{camera}, {rate} frames a second.", camera=status.detail, rate=round(rate))
    if rate < min(_FEWEST_FRAMES_A_SECOND, 0.8 * asked):
        mend = say(
            "That is too few to follow quick moves. Add light, or lower the resolution in the settings."
        )
        return Finding("camera", Health.WARNING, message, mend)
    if status.is_dim:
        return Finding("camera", Health.WARNING, message, DIM)
    return Finding("camera", Health.OK, message)


def untested_view() -> list[Finding]:
    return [Finding(part, Health.UNTESTED, NO_PICTURE) for part in ("view", "light")]


def judge_picture(image: Image, data_folder: Path) -> tuple[list[Finding], Reading | None]:
    try:
        reading = read_table(image, faces=load_faces(data_folder))
    except InputError as error:
        at_fault, other = ("light", "view") if error.code in _OF_LIGHT else ("view", "light")
        untested = Finding(other, Health.UNTESTED, say("The board was not read."))
        return [Finding(at_fault, Health.FAULT, error.phrase), untested], None
    view = reading.view
    advice = check_view(image, view)
    described = say(
        "The board has {pixels} pixels a cell, tilted {tilt}°, with {robots} robots and {chip}.",
        pixels=round(view.cell_pixels),
        tilt=round(view.tilt),
        robots=len(reading.robots),
        chip=chip_name(reading.chip) if reading.chip else say("no chip"),
    )
    of_view = [advice_phrase(each) for each in advice if each.code not in _OF_LIGHT]
    if reading.flaw:
        of_view.append(flaw_phrase(reading.flaw))
    if reading.unsure:
        of_view.append(say("Some of that is unsure. The set-up page shows what is seen."))
    of_light = [advice_phrase(each) for each in advice if each.code in _OF_LIGHT]
    return [
        Finding(
            "view", Health.WARNING if of_view else Health.OK, described, _joined(of_view) if of_view else None
        ),
        Finding("light", Health.WARNING, _joined(of_light))
        if of_light
        else Finding("light", Health.OK, say("Bright enough, with no glare or deep shadow.")),
    ], reading


def _joined(sentences: list[Phrase]) -> Phrase:
    return reduce(lambda first, then: Phrase("{first} {then}", {"first": first, "then": then}), sentences)
