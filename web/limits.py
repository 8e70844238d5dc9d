"""How much a client may ask of the server. docs/routes.md states the same figures."""

JSON_BYTES = 64 * 1024
PHOTO_BYTES = 32 * 1024 * 1024
HEADER_BYTES = 32 * 1024
PHOTO_PATH = "/api/position/photo"

THREADS = 48
PHOTOS_AT_ONCE = 1
PICTURES_AT_ONCE = 24
"""Replays and camera views, which may have to wait until they are made."""
CONNECTIONS = 400
"""Streams do not count: they leave waitress once they are open."""
IDLE_SECONDS = 20
STREAMS = 400
STALLED_SECONDS = 20
UNSENT_BYTES = 512 * 1024

CODE_GUESSES = 10
CODE_GUESS_SECONDS = 60
PIN_GUESSES = 5
PIN_GUESSES_OF_ALL = 15
PIN_GUESS_SECONDS = 300


def body_bytes(path: str) -> int:
    return PHOTO_BYTES if path == PHOTO_PATH else JSON_BYTES
