"""Sources of frames. Importing this loads neither OpenCV nor picamera2: only the capturing child does."""

from hardware.cameras.camera import Camera, CameraOptions, CameraState, CameraStatus, Frame
from hardware.cameras.finding import any_camera_present, parse_source
from hardware.cameras.supervisor import open_camera

__all__ = [
    "Camera",
    "CameraOptions",
    "CameraState",
    "CameraStatus",
    "Frame",
    "any_camera_present",
    "open_camera",
    "parse_source",
]
