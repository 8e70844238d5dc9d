"""The whole service's peak memory, with a camera, a search, 50 pages and a 50-megapixel upload at once.

The camera plays a picture through the capturing child. The figure is the sum of each process's own peak
resident size, which counts shared libraries more than once and assumes that the peaks coincide. Linux only.
"""

import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import cv2

from benchmarks.button import ENDLESS
from benchmarks.pages import Pages, must
from benchmarks.served import Served, ask
from engine.notation import board_json, robots_json
from simulation.stills import random_still
from web.limits import PHOTO_PATH

LIMIT_MB = 600
UPLOAD_SIZE = (8160, 6120)
FORMATS = {".jpg": [], ".png": [], ".webp": [cv2.IMWRITE_WEBP_QUALITY, 80]}


def note_peaks(pid: int, peaks: dict[str, float]) -> None:
    """By command line, since each search has a process of its own."""
    with suppress(OSError):  # It has just ended.
        name = Path(f"/proc/{pid}/cmdline").read_text().replace("\0", " ")
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        if peak and (module := re.search(r"-m (\S+)", name)):
            peaks[module[1]] = max(peaks.get(module[1], 0), int(peak[1]) * 1024 / 1e6)


def children(pid: int) -> list[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == pid:
                found.append(int(stat.parent.name))
    return found


def upload_during_search(served: Served, content: bytes) -> None:
    time.sleep(8)
    status, answer = ask(served.port, PHOTO_PATH, content, {"X-Referee-Upload": "1"})
    if status != 200:
        raise SystemExit(f"The upload was refused: {answer}")


def main() -> None:
    picture, _ = random_still(2, size=(1280, 960))
    large = cv2.resize(picture, UPLOAD_SIZE, interpolation=cv2.INTER_NEAREST)
    peaks: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as folder:
        cv2.imwrite(camera := f"{folder}/table.png", picture)
        with Served(Path(folder) / "data", "--camera", camera) as served, ThreadPoolExecutor() as pool:
            pages, pid = Pages(served.port), served.process.pid
            while served.state["camera"]["state"] != "ready":
                time.sleep(0.2)
            for suffix, flags in FORMATS.items():
                content = cv2.imencode(suffix, large, flags)[1].tobytes()
                position = {"board": board_json(ENDLESS.board), "robots": robots_json(ENDLESS.robots)}
                must(served, "/api/position", {**position, "target": "red-circle", "cell": ENDLESS.goal.cell})
                upload = pool.submit(upload_during_search, served, content)
                while not wait([upload], 0.05).done:
                    for process in (pid, *children(pid)):
                        note_peaks(process, peaks)
                note_peaks(pid, peaks)
                upload.result()
                print(f"{suffix} of {len(content) / 1e6:.0f} MB: {sum(peaks.values()):.0f} MB so far")
            pages.close()
    print(", ".join(f"{name} {size:.0f} MB" for name, size in peaks.items()))
    raise SystemExit(sum(peaks.values()) > LIMIT_MB)


if __name__ == "__main__":
    main()
