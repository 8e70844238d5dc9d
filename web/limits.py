"""How much a client may ask of the server. docs/routes.md states the same figures."""

PHOTO_PATH = "/api/position/photo"
FILM_PATH = "/api/films"
FRAME_PATH = "/api/camera/phone/frames"

HEADER_BYTES = 32 << 10
JSON_BYTES = 64 << 10
PHOTO_BYTES = 32 << 20
FILM_BYTES = 150 << 20
FRAME_BYTES = 1 << 20  # a phone's frame of 1280 by 960 takes about a fifth of this
FRAME_SIDES = (240, 2560)  # pixels; the longest is 16:9 at the highest resolution of the settings
FRAMES_A_SECOND = 40  # the camera page sends 15 to 27

THREADS = 48  # more than all the slow requests below together, so that a bid always finds one
UPLOADS_AT_ONCE = 1  # a photograph or a film, since a small Pi has memory for only one
REPORTS_AT_ONCE = 2  # each holds up to 40 MB while it is made or previewed
PICTURES_AT_ONCE = 24  # replays and camera views, which may have to wait until they are made
FRAMES_AT_ONCE = 8  # the camera page has three under way, and a lost Wi-Fi leaves as many behind

STREAMS = 400
CONNECTIONS = 800  # on one address and port, streams included; under the usual 1,024 open files
IDLE_SECONDS = 20
STALLED_SECONDS = 20
SEND_BUFFER_BYTES = 64 << 10  # small, so that a page that wakes up has few old states to read

CODE_GUESSES = 10
CODE_GUESS_SECONDS = 60
PIN_GUESSES = 5
PIN_GUESSES_OF_ALL = 15
PIN_GUESS_SECONDS = 300


def body_bytes(path: str) -> int:
    return {PHOTO_PATH: PHOTO_BYTES, FILM_PATH: FILM_BYTES, FRAME_PATH: FRAME_BYTES}.get(path, JSON_BYTES)
