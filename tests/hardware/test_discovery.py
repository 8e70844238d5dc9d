import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from hardware.cameras import any_camera_present, discovery, list_cameras, parse_source
from hardware.cameras.discovery import Source, pi_camera_present, usb_cameras
from hardware.errors import HardwareError


@pytest.fixture
def attach(tmp_path, monkeypatch):
    """Adds video nodes to a sysfs that starts as a Pi's with no camera."""
    monkeypatch.setattr(discovery, "VIDEO_DEVICES", tmp_path / "class/video4linux")
    discovery.VIDEO_DEVICES.mkdir(parents=True)

    def add(number, name, bus="soc", index=0):
        node = tmp_path / f"devices/platform/{bus}/video4linux/video{number}"
        node.mkdir(parents=True)
        (node / "name").write_text(f"{name}\n")
        (node / "index").write_text(f"{index}\n")
        (discovery.VIDEO_DEVICES / node.name).symlink_to(node)

    add(13, "bcm2835-isp-output0")
    add(20, "pispbe-input")
    return add


def test_a_pis_codecs_are_no_cameras(attach):
    assert not any_camera_present()


@pytest.mark.parametrize("receiver", ["unicam-image", "rp1-cfe-csi2_ch0"])
def test_a_ribbon_camera_is_found_on_a_pi_4_and_a_pi_5(attach, receiver):
    attach(0, receiver)
    assert (pi_camera_present(), usb_cameras()) == (True, [])


def test_usb_cameras_are_counted_once_each_whatever_their_nodes(attach):
    attach(8, "Webcam", "usb1/1-1")
    attach(9, "Webcam", "usb1/1-1", index=1)
    attach(10, "Other", "usb1/1-2")
    assert usb_cameras() == [Path("/dev/video8"), Path("/dev/video10")]
    assert list_cameras() == [("usb:0", "Webcam"), ("usb:1", "Other")]


def test_a_macs_webcams_are_listed_by_name(monkeypatch):
    found = {1200: [SimpleNamespace(index=0, name="FaceTime HD Camera")]}
    library = SimpleNamespace(enumerate_cameras=found.get, supported_backends=(1200,))
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", library)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert list_cameras() == [("usb:0", "FaceTime HD Camera")]


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Auto", Source("auto")),
        ("pi", Source("pi")),
        (" RTSP://me:Pw@127.0.0.1/Live ", Source("stream", path="rtsp://me:Pw@127.0.0.1/Live")),
        ("USB: 1", Source("usb", 1)),
        ("/dev/video4", Source("device", path="/dev/video4")),
        (" /dev/video4 ", Source("device", path="/dev/video4")),
    ],
)
def test_sources_are_understood(text, source):
    assert parse_source(text) == source


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("ftp://me:pw@127.0.0.1/a", '"ftp://127.0.0.1/a" is no stream'),
        ("http://", "Write it like"),
        ("http://127.0.0.1:port/", "Write it like"),
        ("usb0", '"usb:0"'),
        ("", "Use auto"),
        ("a\0" * 300, "Use auto"),
    ],
)
def test_a_source_that_means_nothing_gets_advice(text, advice):
    with pytest.raises(HardwareError, match=advice):
        parse_source(text)
