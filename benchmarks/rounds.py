"""Play simulated evenings through real vision and the real game, and count mistakes and taps.

    python -m benchmarks.rounds --keep DIR [--rounds 300] [--first-seed 0] [--frame-rate 15]

A seed is one evening of 15 rounds. DIR gets each evening's result and recording, and a run that is started
again goes on from there. `--source events` plays the recorded camera events to today's game, `--source
sightings` also judges them again, and `--source script` stands a perfect camera in for vision. These three
draw nothing and store nothing. Recordings are pickles, so use only your own.
Exits with 1 if a round is wrong or stuck, or too many need a tap.
"""

import argparse
import gzip
import json
import math
import pickle
import sys
import tempfile
import time
from collections import Counter, deque
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2

from engine.game import events
from engine.judging import ShowingJudge, Sighting
from engine.showings import Showing
from referee.camera.frame_loop import FrameLoop
from referee.demo.camera import SimulatedCamera
from referee.replays.store import ReplayStore
from referee.workers import InlineWorker
from simulation.evenings import ROUNDS, Evening
from tests.support.evening_players import STUCK, WRONG_PLAYER, WRONG_VERDICT, EveningPlayers, RoundResult
from tests.support.perfect_camera import play_with_perfect_camera

WITHOUT_A_TAP = 0.9  # The aim, between players on different sides whose places are learnt.

Recording = list[tuple[float, list[events.CameraEvent | Sighting]]]
"""Each frame's time, with what the judge was given and what the game was told."""


def film(players: EveningPlayers, frame_rate: int) -> Recording:
    table, recording, queue = players.evening.table, Recording(), deque[events.CameraEvent]()
    camera, judge_sighting = SimulatedCamera(table, math.inf), ShowingJudge.see
    camera.frame_rate = frame_rate

    def record_and_judge(judge: ShowingJudge, sighting: Sighting) -> tuple[Showing, ...]:
        recording[-1][1].append(sighting)
        return judge_sighting(judge, sighting)

    with tempfile.TemporaryDirectory() as folder, patch.object(ShowingJudge, "see", record_and_judge):
        store = ReplayStore(Path(folder))
        frames = FrameLoop(
            camera,
            queue.append,
            Path(folder),
            store,
            workers=InlineWorker,
            clock=lambda: table.time,
        )
        while table.time < players.evening.seconds:
            recording.append((table.time + 1 / frame_rate, []))
            frames.expect(players.expectation)
            frames.step()
            players.advance(table.time)
            while queue:
                recording[-1][1].append(queue[0])
                players.take(queue.popleft())
    return recording


def replay(players: EveningPlayers, recording: Recording, *, judge_again: bool) -> None:
    watch, judge = None, None
    for now, happenings in recording:
        showings: list[events.ShowingSeen] = []
        if judge_again and watch != players.expectation.watch:
            showings += [events.ShowingSeen(watch, cut) for cut in judge.finish()] if watch and judge else []
            watch = players.expectation.watch
            judge = watch and ShowingJudge(watch.puzzle, watch.rules, watch.id)
        players.advance(now)
        for each in (*showings, *happenings):
            if not isinstance(each, Sighting):
                if not (judge_again and isinstance(each, events.ShowingSeen) and each not in showings):
                    players.take(each)
            elif watch and judge:
                for showing in judge.see(each):
                    players.take(events.ShowingSeen(watch, showing))


def play(seed: int, options: argparse.Namespace) -> list[dict[str, Any]]:
    stored, recorded = options.keep / f"{seed}.json", options.keep / f"{seed}.pickle.gz"
    if options.source == "frames" and stored.exists():
        return json.loads(stored.read_text())
    evening = Evening(seed)
    if options.verbose:
        print_script(evening)
    if options.source == "script":
        return describe(seed, evening, play_with_perfect_camera(evening, verbose=options.verbose))
    players = EveningPlayers(evening, verbose=options.verbose)
    if options.source != "frames":
        recording = pickle.loads(gzip.decompress(recorded.read_bytes()))
        replay(players, recording, judge_again=options.source == "sightings")
        return describe(seed, evening, players.finish())
    recorded.write_bytes(gzip.compress(pickle.dumps(film(players, options.frame_rate)), 1))
    rounds = describe(seed, evening, players.finish())
    stored.write_text(json.dumps(rounds))
    return rounds


def print_script(evening: Evening) -> None:
    for number, played in enumerate(evening.rounds):
        robots = " ".join(f"{robot[0]}{x},{y}" for robot, (x, y) in played.puzzle.robots.items())
        chip, bids = "-".join(played.chip), [tuple(vars(bid).values()) for bid in played.plan.bids]
        print(f"{played.turned_at:7.1f} SCRIPT round {number}: {robots} {chip} {bids}")
        for shown in played.showings:
            moves = " ".join(f"{robot[0]}{path[-1][0]},{path[-1][1]}" for robot, path, _ in shown.steps)
            who = f"P{shown.player} at {played.places[shown.player]:.0f} {shown.kind}"
            print(f"{shown.start:7.1f} SCRIPT {who} [{moves}] until {shown.end:.1f} {shown.manner}")


def describe(seed: int, evening: Evening, results: list[RoundResult]) -> list[dict[str, Any]]:
    return [
        {
            "name": f"{seed}/{number}",
            "features": sorted(played.features | evening.camera_faults),
            "players": evening.player_count,
            "counts_for_aim": played.different_sides and played.places_learnt and bool(played.plan.showings),
            "demands_question": played.demands_question,
            **vars(result),
        }
        for number, (played, result) in enumerate(zip(evening.rounds, results, strict=True))
    ]


def share_without_a_tap(title: str, rounds: list[dict[str, Any]]) -> float:
    count = sum(not played["taps"] for played in rounds)
    share = count / len(rounds) if rounds else 1.0
    print(f"  {title}: {count} of {len(rounds)} ({share:.0%})")
    return share


def sum_up(rounds: list[dict[str, Any]]) -> bool:
    """Whether the aims are met."""
    faults = Counter(kind for played in rounds for kind in played["faults"])
    print(
        f"{len(rounds)} rounds:", ", ".join(f"{faults[k]} {k}" for k in (WRONG_PLAYER, WRONG_VERDICT, STUCK))
    )
    taps = Counter(tap.split()[0] for played in rounds for tap in played["taps"])
    print(f"{taps.total() / len(rounds):.2f} taps a round: {dict(taps.most_common())}")
    print("Rounds with no tap:")
    share_without_a_tap("all", rounds)
    aimed = [played for played in rounds if played["counts_for_aim"]]
    share_without_a_tap("on different sides, with places learnt", aimed)
    share_without_a_tap("  where the rules demand a question", [r for r in aimed if r["demands_question"]])
    share = share_without_a_tap("  where they do not", [r for r in aimed if not r["demands_question"]])
    return not faults and share >= WITHOUT_A_TAP


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--keep", type=Path, metavar="DIR", required=True)
    parser.add_argument("--rounds", type=int, default=300, help="rounded up to whole evenings")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--frame-rate", type=int, default=15)
    parser.add_argument("--source", choices=("frames", "sightings", "events", "script"), default="frames")
    parser.add_argument("--verbose", action="store_true", help="print the script and all that happens")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    options.keep.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)

    rounds: list[dict[str, Any]] = []
    for seed in range(options.first_seed, options.first_seed + math.ceil(options.rounds / ROUNDS)):
        begun, evening = time.process_time(), play(seed, options)
        for played in evening:
            is_needless = played["taps"] and played["counts_for_aim"] and not played["demands_question"]
            if played["faults"] or is_needless:
                print(" ", played["name"], played["faults"] or "", played["taps"], *played["features"])
        taps, spent = sum(len(played["taps"]) for played in evening), time.process_time() - begun
        print(
            f"Evening {seed}: {evening[0]['players']} players, {taps} taps, {spent:.0f} s",
            flush=True,
        )
        rounds += evening
    return int(not sum_up(rounds))


if __name__ == "__main__":
    sys.exit(main())
