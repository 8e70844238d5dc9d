import os
import sys
import time
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pytest

from hardware.cameras import CameraOptions, CameraState, open_camera
from hardware.cameras.discovery import Source
from hardware.cameras.shared_frames import SLOTS, SharedFrames, new_frame_file
from hardware.cameras.supervisor import SupervisedCamera, Timeouts
from tests.hardware.watching import wait_for

COMMAND = [sys.executable, str(Path(__file__).with_name("scripted_capture.py"))]


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    (tmp_path / "script").write_text("live")
    return tmp_path / "script"


def scripted(script, **timeouts):
    timeouts = Timeouts(first_retry=0.05, last_retry=0.05, **timeouts)
    return closing(SupervisedCamera(Source("device", path=str(script)), CameraOptions(), timeouts, COMMAND))


@pytest.mark.parametrize(
    ("order", "state", "detail"),
    [
        ("freeze", CameraState.FROZEN, "Scripted sends no new pictures."),
        ("absent", CameraState.UNPLUGGED, "absent"),
        ("busy", CameraState.BUSY, "busy"),
        ("crash", CameraState.FAILED, "Capture crashed."),
        ("raise", CameraState.FAILED, "OSError: the driver gave up"),
    ],
)
def test_each_trouble_is_shown_and_the_camera_comes_back_by_itself(script, order, state, detail):
    with scripted(script, frozen=0.5, restart=1.0) as camera:
        assert wait_for(camera, CameraState.LIVE) == "Scripted, 64×48"
        first_child = int(script.with_suffix(".pid").read_text())
        script.write_text(order)
        assert wait_for(camera, state) == detail
        script.write_text("live")
        mended = time.monotonic()
        wait_for(camera, CameraState.LIVE)
        assert camera.next_frame(10).time > mended
        assert not is_running(first_child)
    assert not is_running(int(script.with_suffix(".pid").read_text()))


def test_a_dim_room_is_shown(script):
    script.write_text("dim")
    with scripted(script) as camera:
        wait_for(camera, CameraState.LIVE)
        assert camera.status.is_dim


def test_a_camera_that_sticks_while_it_opens_is_shown_as_frozen(script):
    script.write_text("stick")
    with scripted(script, slow_opening=0.2, opening=5) as camera:
        assert wait_for(camera, CameraState.FROZEN) == "The camera does not answer."
        assert camera.next_frame(0) is None


def test_the_newest_frame_wins_and_none_comes_twice(script):
    script.write_text("freeze after 5")
    with scripted(script, restart=60) as camera:
        wait_for(camera, CameraState.FROZEN)
        assert camera.next_frame(0).image[0, 0, 0] == 5
        assert camera.next_frame(0.05) is None


def test_a_frame_that_was_overwritten_is_not_handed_out():
    with new_frame_file(480) as file:
        writer, reader = SharedFrames(file.fileno()), SharedFrames(file.fileno())
    for number in range(1, SLOTS + 2):
        writer.write(number, np.full((4, 6, 3), number, np.uint8))
    assert reader.read(1, 4, 6) is None
    taken = reader.read(2, 4, 6)
    writer.write(2 + SLOTS, np.zeros((4, 6, 3), np.uint8))
    assert taken.tolist() == [[[2] * 3] * 6] * 4


def test_a_video_plays_in_order_on_its_own_clock_and_then_stands_still(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "vidéo.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 10, (64, 48))
    for number in range(6):
        writer.write(np.full((48, 64, 3), (40 * number, 0, 255), np.uint8))
    writer.release()
    with closing(open_camera(str(tmp_path / "vidéo.avi"))) as camera:
        frames = [camera.next_frame(30) for _ in range(8)]
    numbers = [round(frame.image[0, 0, 0] / 40) for frame in frames]
    assert numbers == sorted(numbers)
    assert numbers[-2:] == [5, 5]
    starts = [frame.time - number / 10 for frame, number in zip(frames, numbers, strict=True) if number < 5]
    assert max(starts) - min(starts) < 0.001


def test_motion_jpeg_is_played_and_not_taken_for_its_first_picture(tmp_path):
    pictures = [cv2.imencode(".jpg", np.full((48, 64, 3), level, np.uint8))[1] for level in [0] + [200] * 50]
    (tmp_path / "try.mjpeg").write_bytes(b"".join(pictures))
    with closing(open_camera(str(tmp_path / "try.mjpeg"))) as camera:
        assert [camera.next_frame(30).image.mean() for _ in range(2)][-1] == 200


def test_a_large_picture_is_shrunk_whole(tmp_path):
    picture = np.zeros((1200, 1600, 3), np.uint8)
    picture[:, -20:] = 255, 0, 0
    cv2.imwrite(str(tmp_path / "table.png"), picture)
    with closing(open_camera(str(tmp_path / "table.png"), CameraOptions(resolution=480))) as camera:
        image = camera.next_frame(30).image
    assert (image.shape, image[0, -1].tolist()) == ((480, 640, 3), [255, 0, 0])


def test_a_file_that_is_no_video_is_shown_as_such(tmp_path):
    (tmp_path / "notes.mp4").write_text("not a video")
    with closing(open_camera(str(tmp_path / "notes.mp4"))) as camera:
        assert "not a video" in wait_for(camera, CameraState.FAILED)


def test_a_camera_that_appears_later_is_taken_at_once(tmp_path):
    source = Source("file", path=str(tmp_path / "table.png"))
    cv2.imwrite(str(tmp_path / "ready.png"), np.zeros((48, 64, 3), np.uint8))
    with closing(SupervisedCamera(source, CameraOptions(), Timeouts())) as camera:
        wait_for(camera, CameraState.ABSENT)
        (tmp_path / "ready.png").rename(source.path)
        assert wait_for(camera, CameraState.LIVE) == "table.png, 64×48"


def test_a_missing_device_is_absent_from_the_first_moment():
    with closing(open_camera("/dev/no-such-camera")) as camera:
        assert camera.status.state is CameraState.ABSENT
