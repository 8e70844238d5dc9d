"""Cameras: `open_camera` gives the newest frame of a Pi camera, a webcam, a network stream or a file.

Capture can stick in the kernel, so it runs in a child process.

In the referee, with neither OpenCV nor picamera2 loaded:
- `camera`: the types that every camera shares.
- `discovery`: what a `--camera` value names, and which cameras are attached.
- `supervisor`: starts the child, watches it, and starts it again.

In the child, which hands its pictures over through `shared_frames`:
- `capture`: its main loop. A new type of camera goes in `open_source` there, and in `discovery.parse_source`.
- `pi_source`, `usb_source`, `stream_source`, `file_source`: one for each type of camera.
- `video_file`: decodes a video, also for judging a recording.
- `locking`: holds exposure, white balance and focus still until `scene_change` sees another light or view.

A phone as the camera is in `referee.camera.phone`, and the simulated one in `referee.demo.camera`.
"""

from hardware.cameras.camera import Camera, CameraOptions, CameraState, CameraStatus, Frame, FrameThinner
from hardware.cameras.discovery import (
    AttachedCamera,
    any_camera_present,
    list_cameras,
    parse_source,
    without_password,
)
from hardware.cameras.supervisor import open_camera

__all__ = [
    "AttachedCamera",
    "Camera",
    "CameraOptions",
    "CameraState",
    "CameraStatus",
    "Frame",
    "FrameThinner",
    "any_camera_present",
    "list_cameras",
    "open_camera",
    "parse_source",
    "without_password",
]
