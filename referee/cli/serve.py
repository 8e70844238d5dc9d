"""`referee serve`: run the table until it is stopped."""

import argparse
import logging
import os
import signal
import sys
from dataclasses import replace
from typing import NoReturn

import cv2

from referee.access.network import base_url, join_url
from referee.camera.choice import chosen_source, falls_back_to_simulation
from referee.cli.qr_code import print_qr_code
from referee.cli.settings_flags import add_settings_flags, chosen_settings
from referee.service import SIMULATED_FOLDER, Service
from referee.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--camera",
        metavar="SOURCE",
        help="auto, phone, pi, usb:N, an http:// or rtsp:// stream, a video file, simulated or none",
    )
    parser.add_argument(
        "--host", help="the address to listen on (default: 127.0.0.1); 0.0.0.0 lets phones in"
    )
    parser.add_argument("--port", type=_port, help="default: 8000; 0 takes any free one")
    parser.add_argument(
        "--require-code", action="store_true", help="ask this machine's browser for the table code too"
    )
    add_settings_flags(parser)


def run(options: argparse.Namespace) -> NoReturn:
    logging.basicConfig(level=logging.WARNING, format="referee: %(message)s")
    tune_process()
    settings = _with_flags(chosen_settings(options), options)
    home = settings.server.data
    if settings.camera_source == "simulated" and options.data is None:
        settings = settings.with_server(data=home / SIMULATED_FOLDER)
    stop_signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        # Setting an event here could deadlock with the wait that the signal interrupts.
        signal.signal(number, lambda received, _: stop_signals.append(received))
    with Service(settings, require_code=options.require_code, home=home) as service:
        print("\n".join(_greeting(settings, service)), flush=True)
        if settings.camera_source == "phone" and (links := service.access.join_urls("/camera")):
            print_qr_code(links[0])
        while not stop_signals and not service.stopping.wait(0.1):
            pass
    # All is saved and closed. Python would still wait for a reading that is under way, for seconds on a Pi.
    os._exit(0)


def tune_process() -> None:
    """Keep vision from holding up the pages and the button."""
    cv2.setNumThreads(1)
    # A press passes through three threads, and each would wait 5 ms for a busy one to yield.
    sys.setswitchinterval(0.0005)


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError("give a number from 0 to 65535")
    return int(text)


def _with_flags(settings: Settings, options: argparse.Namespace) -> Settings:
    source = chosen_source(settings, options.camera)
    if falls_back_to_simulation(source):
        source = "simulated"
    host = options.host or settings.server.host
    port = settings.server.port if options.port is None else options.port
    return replace(settings, camera_source=source).with_server(host=host, port=port)


def _greeting(settings: Settings, service: Service) -> list[str]:
    host, code = settings.server.host, service.access.table_code
    own = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    phones = service.access.join_urls()
    needs_code = service.require_code or (phones and own == host)
    lines = {
        "simulated": ["This is a simulated table: no camera is in use, and the players' hands are drawn."],
        "phone": ["The camera is a phone. Its QR code is on the page “Camera set-up”."],
        "none": ["No camera is in use: tap the moves, or say who won."],
    }.get(settings.camera_source, [])
    lines.append(
        f"Open {join_url(own, service.port, code) if needs_code else base_url(own, service.port) + '/'}"
    )
    if phones:
        lines.append(f"Phones join at {phones[0]}")
        lines.append(f"A phone becomes the camera at {service.access.join_urls('/camera')[0]}")
    else:
        lines.append(
            "To let phones in, as players or as the camera, tap “Let phones in” or add --host 0.0.0.0"
        )
    return [*lines, "Ctrl+C stops the referee."]
