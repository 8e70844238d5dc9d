"""The whole service's peak memory, with a camera, a search, 50 pages and a 50-megapixel upload at once.

The camera plays a picture through the capturing child. The figure is the highest sum of the processes'
resident sizes, sampled without pause; that counts shared libraries more than once. Beside it stands the
highest sum of their proportional sizes, which counts each page once. Linux only.
"""

import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import cv2

from benchmarks.button import ENDLESS
from benchmarks.pages import Pages, must
from engine.notation import board_json, robots_json
from simulation.stills import random_still
from tests.support.served import Served, ask
from web.limits import PHOTO_PATH

AS_INSTALLED = {"MALLOC_ARENA_MAX": "1", "OPENBLAS_NUM_THREADS": "1"}  # from the systemd unit
LIMIT_MB = 600
DEEP_SEARCH_MB = 215
FIFTY_MEGAPIXELS = (8160, 6120)
FORMATS = {
    "JPEG": (".jpg", [], FIFTY_MEGAPIXELS),
    "progressive JPEG": (".jpg", [cv2.IMWRITE_JPEG_PROGRESSIVE, 1], FIFTY_MEGAPIXELS),
    "PNG": (".png", [], FIFTY_MEGAPIXELS),
    "WebP": (".webp", [cv2.IMWRITE_WEBP_QUALITY, 80], (4280, 3210)),  # the largest that even a full Pi takes
}


def resident_megabytes(pid: int) -> float:
    with suppress(OSError):  # It has just ended.
        return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6
    return 0


def proportional_megabytes(pid: int) -> float:
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) * 1024 / 1e6
    return 0


def family(pid: int) -> list[int]:
    found = [pid]
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            parent = stat.read_text().rpartition(")")[2].split()[1]
            # Until a child runs its own program, it only mirrors its parent's memory.
            if int(parent) == pid and b"serve" not in stat.with_name("cmdline").read_bytes():
                found.append(int(stat.parent.name))
    return found


def upload_during_search(served: Served, content: bytes) -> None:
    deadline = time.monotonic() + 60
    while max(map(resident_megabytes, family(served.process.pid)[1:]), default=0) < DEEP_SEARCH_MB:
        if time.monotonic() > deadline:
            raise SystemExit("No search came near its memory limit.")
        time.sleep(0.01)
    status, answer = ask(served.port, PHOTO_PATH, content, {"X-Referee-Upload": "1"})
    if status != 200:
        raise SystemExit(f"The upload was refused: {answer}")


def main() -> None:
    os.environ.update(AS_INSTALLED)
    picture, _ = random_still(2, size=(1280, 960))
    peaks: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as folder:
        cv2.imwrite(camera := f"{folder}/table.png", picture)
        with Served(Path(folder) / "data", "--camera", camera) as served, ThreadPoolExecutor() as pool:
            pages, pid = Pages(served.port), served.process.pid
            while served.state["camera"]["state"] != "ready":
                time.sleep(0.2)
            for name, (suffix, flags, size) in FORMATS.items():
                large = cv2.resize(picture, size, interpolation=cv2.INTER_NEAREST)
                content = cv2.imencode(suffix, large, flags)[1].tobytes()
                position = {"board": board_json(ENDLESS.board), "robots": robots_json(ENDLESS.robots)}
                must(served, "/api/position", {**position, "target": "red-circle", "cell": ENDLESS.goal.cell})
                upload = pool.submit(upload_during_search, served, content)
                peaks[name] = proportional = 0
                while not wait([upload], 0.001).done:
                    pids = family(pid)
                    peaks[name] = max(peaks[name], sum(map(resident_megabytes, pids)))
                    proportional = max(proportional, sum(map(proportional_megabytes, pids)))
                upload.result()
                sizes = f"{peaks[name]:.0f} MB resident, {proportional:.0f} MB proportional"
                print(f"{name}, a file of {len(content) / 1e6:.0f} MB: {sizes}", flush=True)
            pages.close()
    raise SystemExit(max(peaks.values()) > LIMIT_MB)


if __name__ == "__main__":
    main()
