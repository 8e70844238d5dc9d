"""Judge filmed demonstrations as a phone would send them: Chromium, the camera page, HTTPS, the live table.

    python -m benchmarks.phone_camera FOLDER [--only 0 3]

FOLDER has the clips and their truth.jsonl. Each is played once, in real time, with its first and last frames
held for a few seconds. A second page joins and bids, and a doubtful chip is tapped. Each frame carries its
number in a corner, so the delay runs from the capture of the last move's end to the verdict in the state.
Exits with 1 if a verdict is wrong, more than one is unsure, or one took over a second.
"""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from playwright.sync_api import Browser, sync_playwright

from engine.game.requests import read_request
from hardware.panel import SoundOptions, Volume
from referee.cli.serve import tune_process
from referee.service import Service
from referee.settings import ServerOptions, Settings
from tests.support.camera_phone import HOST, chromium_flags, write_film
from web.routes.game import COMMANDS

LEAD_SECONDS, TAIL_SECONDS = 5, 4
CHIP_SECONDS = 1.5  # after the board is read, for which a sure chip is waited for
LIMIT_SECONDS = 1.0
STAMP_BITS, STAMP_PIXELS = 10, 8
PHONE = {"width": 390, "height": 700}


class Played(NamedTuple):
    outcome: str
    told: str
    delay: float | None
    frames_a_second: float
    kilobytes: float


def stamped_frames(clip: Path) -> tuple[Iterator[np.ndarray], int, float]:
    """The film, its frames a second, and its length."""
    video = cv2.VideoCapture(str(clip))
    rate, count = round(video.get(cv2.CAP_PROP_FPS)), int(video.get(cv2.CAP_PROP_FRAME_COUNT))
    lead, total = LEAD_SECONDS * rate, count + (LEAD_SECONDS + TAIL_SECONDS + 1) * rate

    def frames() -> Iterator[np.ndarray]:
        frame = video.read()[1]
        for number in range(total):
            if lead < number < lead + count:
                frame = video.read()[1]
            bits = (number >> np.arange(STAMP_BITS) & 1) * 255
            frame[:STAMP_PIXELS, : STAMP_BITS * STAMP_PIXELS] = bits.repeat(STAMP_PIXELS)[:, None]
            yield frame

    return frames(), rate, total / rate - 1


def frame_number(jpeg: bytes) -> int:
    blocks = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_REDUCED_GRAYSCALE_8)[0, :STAMP_BITS]
    return int((blocks > 127) @ (1 << np.arange(STAMP_BITS)))


def decided_try(state: Any) -> Any:
    tries = [*(state["tries"] or (state["last_round"] or {}).get("tries", [])), state["current_try"]]
    return next((shown for shown in tries if shown and shown["verdict"]), None)


def outcome_of(shown: Any, truth: Any) -> str:
    if shown is None or shown["verdict"] == "unsure":
        return "unsure"
    is_miscounted = shown["verdict"] == "success" and shown["count"] != len(truth["moves"])
    return "wrong" if shown["verdict"] != truth["verdict"] or is_miscounted else "right"


def play(browser: Browser, service: Service, truth: Any, rate: int, seconds: float) -> Played:
    def post(path: str, **body: object) -> None:
        service.submit(read_request(COMMANDS[path], body))

    sent: list[tuple[bytes, float]] = []
    receive = service.phone.receive

    def note_and_receive(token: str, jpeg: bytes, captured: float, turn: int) -> None:
        sent.append((jpeg, captured))
        receive(token, jpeg, captured, turn)

    service.phone.receive = note_and_receive  # type: ignore[method-assign]
    link = f"?code={service.access.table_code}"
    with (
        browser.new_context(viewport=PHONE, reduced_motion="reduce") as guest,
        browser.new_context(viewport=PHONE, ignore_https_errors=True) as phone,
    ):
        player, camera = guest.new_page(), phone.new_page()
        player.goto(f"http://{HOST}:{service.port}/{link}")
        player.get_by_label("Your name").fill("Ana")
        player.get_by_role("button", name="Join", exact=True).click()
        camera.goto(f"https://{HOST}:{service.access.serve_https()}/camera{link}")
        zero = camera.evaluate("performance.timeOrigin") / 1000
        camera.get_by_role("button", name="Start the camera").click()
        end, read_at = time.time() + seconds, None
        while (state := service.state())["phase"] != "thinking" and time.time() < end:
            read_at = read_at or (time.time() if state["board"] else None)
            if read_at and time.time() > read_at + CHIP_SECONDS:
                post("/round", target=truth["chip"])
            time.sleep(0.05)
        if state["phase"] == "thinking":
            player.locator(".pad").get_by_role("button", name=str(truth["bid"]), exact=True).click()
            while not service.state()["bids"] and time.time() < end:
                time.sleep(0.02)
            post("/hourglass/end")
        player.close()
        shown, decided_at = None, None
        while time.time() < end and state["phase"] != "between":
            service.wait_for_change(state["revision"], 0.1)
            now, state = time.time(), service.state()
            if latest := decided_try(state):
                decided_at = decided_at if shown and shown["verdict"] == latest["verdict"] else now
                shown = latest

    numbers = np.array([frame_number(jpeg) for jpeg, _ in sent])
    times = zero + np.array([captured for _, captured in sent])
    last_move = (LEAD_SECONDS + truth["moves"][-1]["end"]) * rate
    nearest = np.abs(numbers - last_move).argmin()
    moved_at = times[nearest] + (last_move - numbers[nearest]) / rate
    playing = times[numbers >= LEAD_SECONDS * rate]
    return Played(
        outcome_of(shown, truth),
        f"{shown['verdict']} {shown['reason']} {shown['count']}" if shown else "no verdict",
        decided_at and decided_at - moved_at,
        (len(playing) - 1) / np.ptp(playing),
        statistics.mean(len(jpeg) for jpeg, _ in sent) / 1000,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", type=int, nargs="+", metavar="N", help="the clips to play, from 0")
    options = parser.parse_args()
    truths = [json.loads(line) for line in (options.folder / "truth.jsonl").read_text().splitlines()]
    truths = [truths[number] for number in options.only or range(len(truths))]
    tune_process()
    results = []
    # A replay may still be written after its table has closed.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, sync_playwright() as playwright:
        film = Path(folder, "film.y4m")
        for number, truth in enumerate(truths):
            frames, rate, seconds = stamped_frames(options.folder / truth["file"])
            write_film(film, frames, rate)
            server = ServerOptions(port=0, data=Path(folder, str(number)))
            settings = Settings(camera_source="phone", sound=SoundOptions(volume=Volume.OFF), server=server)
            flags = chromium_flags(film)
            with (
                Service(settings, require_code=True) as service,
                playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags) as browser,
            ):
                results.append(played := play(browser, service, truth, rate, seconds))
            delay = "" if played.delay is None else f"{played.delay:+.2f} s"
            rates = f"{played.frames_a_second:4.1f} frames a second of {played.kilobytes:.0f} kB"
            about = truth["fault"] or "legal"
            print(f"{truth['file']} {about:17}{played.outcome:7}{rates}  {delay:9}{played.told}", flush=True)
    counts = Counter(played.outcome for played in results)
    print(", ".join(f"{counts[outcome]} {outcome}" for outcome in ("right", "unsure", "wrong")))
    rates = [played.frames_a_second for played in results]
    print(f"Frames a second: median {statistics.median(rates):.1f}, least {min(rates):.1f}")
    worst = {}
    for verdict in ("success", "failure"):
        pairs = zip(results, truths, strict=True)
        if delays := [p.delay for p, truth in pairs if p.outcome == "right" and truth["verdict"] == verdict]:
            worst[verdict] = max(delays)
            median = statistics.median(delays)
            print(f"From the last move to a {verdict}: median {median:.2f} s, worst {max(delays):.2f} s")
    return int(counts["wrong"] > 0 or counts["unsure"] > 1 or max(worst.values(), default=0) > LIMIT_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
