"""Which cameras are attached, found in sysfs without opening any, and what a `--camera` value names."""

import difflib
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from hardware.errors import HardwareError

VIDEO_DEVICES = Path("/sys/class/video4linux")

# The ribbon cable's receivers on the Pi 4 and Pi 5. The kernel registers them once a sensor has answered.
_PI_RECEIVERS = ("unicam", "rp1-cfe")
_STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps")


@dataclass(frozen=True)
class Source:
    kind: Literal["auto", "pi", "usb", "device", "file", "stream"]
    number: int = 0
    """Among the cameras of that kind."""
    path: str = ""
    """Of the device or the file, or the stream's address."""


class AttachedCamera(NamedTuple):
    source: str
    """What `--camera` takes."""
    name: str


def parse_source(text: str, folder: Path = Path()) -> Source:
    """Understand auto, pi, pi:N, usb, usb:N, a path under /dev, a URL, or a file's path from `folder`."""
    word = text.strip().lower()
    if word == "auto":
        return Source("auto")
    if match := re.fullmatch(r"(pi|usb)(?:\s*:\s*([0-9]{1,2}))?", word):
        return Source("pi" if match[1] == "pi" else "usb", int(match[2] or 0))
    if "://" in word:
        return Source("stream", path=_stream_address(text.strip()))
    if word.startswith("/dev/"):
        return Source("device", path=text.strip())
    try:
        path = folder / Path(text).expanduser()
        if path.is_file():
            return Source("file", path=str(path.resolve()))
    except (OSError, RuntimeError, ValueError):
        pass
    close = difflib.get_close_matches(word, ["auto", "phone", "pi", "usb:0", "simulated", "none"], n=1)
    choices = "Use auto, phone, pi, usb:0, simulated, none, a video file, or an http:// or rtsp:// address."
    advice = f'Did you mean "{close[0]}"?' if close else choices
    raise HardwareError("unknown_camera", f'"{text}" is neither a camera nor a file. {advice}')


def _stream_address(text: str) -> str:
    """The address with its scheme in lower case, as FFmpeg needs it."""
    with suppress(ValueError):
        parts = urlsplit(text)
        if parts.scheme in _STREAM_SCHEMES and parts.hostname and parts.port != 0 and text.isprintable():
            return parts.scheme + text[len(parts.scheme) :]
    example = "Write it like http://192.168.1.20:8080/video or rtsp://192.168.1.20/live."
    raise HardwareError("unknown_camera", f'"{without_password(text)}" is no stream\'s address. {example}')


def without_password(source: str) -> str:
    """A `--camera` value fit to be shown: an address loses its user, its password and its query."""
    return re.sub(r"(?<=://).*@", "", source).partition("?")[0] if "://" in source else source


def list_cameras() -> list[AttachedCamera]:
    """The cameras that are built in or plugged in. None is opened, so no webcam's lamp lights up."""
    if sys.platform in ("darwin", "win32"):
        from cv2_enumerate_cameras import enumerate_cameras, supported_backends

        # The first backend is the one that OpenCV takes by default, so their numbers agree.
        return [AttachedCamera(f"usb:{c.index}", c.name) for c in enumerate_cameras(supported_backends[0])]
    ribbon = [AttachedCamera("pi", "Raspberry Pi camera")] if pi_camera_present() else []
    return ribbon + [AttachedCamera(f"usb:{n}", device_name(path)) for n, path in enumerate(usb_cameras())]


def video_devices() -> list[Path]:
    """Every video node, of which a Pi has dozens that are no cameras."""
    return sorted(VIDEO_DEVICES.glob("video*"), key=lambda node: (len(node.name), node.name))


def usb_cameras() -> list[Path]:
    """One device for each camera. Its further nodes, with an index above 0, carry only metadata."""
    return [
        Path("/dev", node.name)
        for node in video_devices()
        if "/usb" in str(node.resolve().relative_to(VIDEO_DEVICES.parents[1].resolve()))
        and _attribute(node, "index") == "0"
    ]


def device_name(device: Path) -> str:
    return _attribute(VIDEO_DEVICES / device.resolve().name, "name") or str(device)


def pi_camera_present() -> bool:
    return any(_attribute(node, "name").startswith(_PI_RECEIVERS) for node in video_devices())


def any_camera_present() -> bool:
    """Always false off Linux, where only opening a camera would tell."""
    return pi_camera_present() or bool(usb_cameras())


def seems_absent(source: Source) -> bool:
    """A first answer, until the capturing child has loaded its libraries and can say for sure."""
    match source.kind:
        case "auto":
            return not any_camera_present()
        case "pi":
            return not pi_camera_present()
        case "usb":
            return VIDEO_DEVICES.parent.is_dir() and source.number >= len(usb_cameras())
        case "stream":
            return False
    return not Path(source.path).exists()


def _attribute(node: Path, name: str) -> str:
    try:
        return (node / name).read_text(errors="replace").strip()
    except OSError:
        return ""
