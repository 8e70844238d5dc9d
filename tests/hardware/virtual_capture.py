"""The real capturing child on the real picamera2, with only what a PC lacks made up.

That is the display library, a raw sensor's list of modes, and the kernel's DMA heap.
"""

import mmap
import os
import sys
from unittest.mock import MagicMock

sys.modules["kms"] = sys.modules["pykms"] = MagicMock()

import libcamera  # noqa: E402
import picamera2  # noqa: E402
from picamera2.allocators.allocator import Allocator  # noqa: E402

from hardware.cameras import capture  # noqa: E402


class Mapping:
    def __init__(self, allocator, buffer, write):
        self.memory = allocator.mapped_buffers[buffer]

    def __enter__(self):
        return self.memory

    def __exit__(self, *_):
        pass


class PlainMemory(Allocator):
    def __init__(self):
        self.sync, self.mapped_buffers, self.of_stream = Mapping, {}, {}

    def allocate(self, configuration, _):
        for stream in configuration:
            pixels = stream.size.width * stream.size.height
            self.of_stream[stream.stream] = [self._buffer(pixels) for _ in range(stream.buffer_count)]

    def buffers(self, stream):
        return self.of_stream[stream]

    def _buffer(self, pixels):
        file = os.memfd_create("buffer")
        os.ftruncate(file, pixels * 3 // 2)
        planes = [libcamera.FrameBuffer.Plane(), libcamera.FrameBuffer.Plane()]
        for plane, offset, length in zip(planes, (0, pixels), (pixels, pixels // 2), strict=True):
            plane.fd, plane.offset, plane.length = file, offset, length
        buffer = libcamera.FrameBuffer(planes)
        self.mapped_buffers[buffer] = mmap.mmap(file, 0)
        return buffer


picamera2.picamera2.DmaAllocator = PlainMemory
picamera2.Picamera2._get_raw_modes = lambda _: [{"format": "NV12", "size": (640, 480)}]
picamera2.Picamera2.sensor_modes = [{"format": "NV12"}]
# libcamera 0.4's virtual camera leaves this unset, and picamera2 drops frames by it.
libcamera.FrameMetadata.status = libcamera.FrameMetadata.Status.Success
capture.main()
