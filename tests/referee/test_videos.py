import struct

import cv2
import numpy as np
import pytest

from engine.errors import InputError
from referee.files import videos
from referee.files.videos import Video
from tests.support.videos import write_video

FRAMES = list(np.random.default_rng(0).integers(0, 256, (12, 48, 64, 3), np.uint8))
JPEGS = [cv2.imencode(".jpg", frame)[1].tobytes() for frame in FRAMES]


def test_a_fast_video_is_thinned_out_and_keeps_its_time(tmp_path):
    frames = list(Video(write_video(tmp_path / "fast.avi", [np.zeros((48, 64, 3), np.uint8)] * 121, 120)))
    assert [frame.time for frame in frames] == pytest.approx(np.linspace(0, 1, 17), abs=0.05)


def test_a_4k_video_is_halved(tmp_path):
    (frame,) = Video(write_video(tmp_path / "large.avi", [np.zeros((2160, 3840, 3), np.uint8)], 30))
    assert frame.image.shape == (1080, 1920, 3)


def test_a_video_from_an_upright_phone_is_turned(tmp_path):
    image = np.zeros((48, 64, 3), np.uint8)
    image[:16, :16] = 255
    content = write_video(tmp_path / "flat.mp4", [image] * 2, 30, "mp4v").read_bytes()
    one, last = 1 << 16, 1 << 30
    flat, turned = (
        struct.pack(">9i", *m, 0, 0, 0, last) for m in [(one, 0, 0, 0, one), (0, one, 0, -one, 0)]
    )
    at = content.index(flat, content.index(b"tkhd"))
    (tmp_path / "turned.mp4").write_bytes(content[:at] + turned + content[at + len(flat) :])
    upright = next(iter(Video(tmp_path / "turned.mp4"))).image
    assert upright.shape == (64, 48, 3)
    # OpenCV 4.6 turns the other way, which changes only the corner that is called north-west.
    upright = (
        upright[::-1, ::-1] if cv2.__version__.startswith("4.6.") and not upright[0, -1, 0] > 200 else upright
    )
    assert upright[:16, -16:].mean() > 200


def refusal_of(path):
    with pytest.raises(InputError) as error:
        Video(path)
    return error.value.code


def is_cut_short(path, content):
    path.write_bytes(content)
    video = Video(path)
    assert len(list(video)) > 3
    return video.is_cut_short


@pytest.mark.parametrize("name", ["try.mjpeg", "try"])
def test_motion_jpeg_is_a_video_but_a_photograph_with_a_gain_map_is_not(tmp_path, name):
    assert not is_cut_short(tmp_path / name, b"".join(JPEGS))
    assert is_cut_short(tmp_path / name, b"".join(JPEGS)[:-500])
    (tmp_path / "photo").write_bytes(b"".join(JPEGS[:2]))
    assert refusal_of(tmp_path / "photo") == "not_a_video"


def test_a_transport_stream_that_is_cut_off_is_noticed(tmp_path):
    whole = write_video(tmp_path / "whole.ts", FRAMES, 25, "mp4v").read_bytes()
    assert not is_cut_short(tmp_path / "try.ts", whole)
    assert is_cut_short(tmp_path / "try.ts", whole[:-3000])


def test_a_fragmented_mp4_that_is_cut_off_is_noticed(tmp_path):
    whole = write_video(tmp_path / "whole.mp4", FRAMES, 25, "mp4v").read_bytes()
    header, data = struct.pack(">I4s", 8, b"moof"), struct.pack(">I4s100x", 108, b"mdat")
    for ending, expected in (
        (b"", False),
        (header + data, False),
        (header + data[:50], True),
        (header, True),
    ):
        assert is_cut_short(tmp_path / "try.mp4", whole + ending) == expected


def test_a_video_with_huge_frames_is_refused_from_its_header(tmp_path):
    content = write_video(tmp_path / "small.avi", FRAMES, 25).read_bytes()
    (tmp_path / "huge.avi").write_bytes(
        content.replace(*(struct.pack("<II", n, 48 * n // 64) for n in (64, 16000)))
    )
    (tmp_path / "huge.mjpeg").write_bytes(cv2.imencode(".jpg", np.zeros((3000, 5000), np.uint8))[1].tobytes())
    assert {refusal_of(tmp_path / name) for name in ("huge.avi", "huge.mjpeg")} == {"video_too_large"}


def test_a_long_video_is_refused_from_its_header_or_else_cut_off(tmp_path, monkeypatch):
    assert refusal_of(write_video(tmp_path / "long.avi", FRAMES * 151, 1)) == "video_too_long"
    monkeypatch.setattr(videos, "MOST_FRAMES", 8)
    assert is_cut_short(tmp_path / "long.mjpeg", b"".join(JPEGS))


def test_looking_at_the_start_again_does_not_open_the_file_again(tmp_path, monkeypatch):
    opened, open_file = [], videos.VideoFile
    monkeypatch.setattr(videos, "VideoFile", lambda path: opened.append(path) or open_file(path))
    monkeypatch.setattr(videos, "_KEPT_BYTES", 3 * FRAMES[0].nbytes)
    video = Video(write_video(tmp_path / "try.avi", FRAMES, 10))
    next(iter(video))
    times = [frame.time for frame in video]
    assert (times, len(opened)) == (pytest.approx(np.arange(12) / 10), 1)
    assert [frame.time for frame in video] == times
