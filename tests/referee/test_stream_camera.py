"""`referee serve --camera http://...`, with a stream from a small server on loopback."""

import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import cv2

from engine.notation import robots_json
from tests.support.camera_rig import small_table
from tests.support.served import Served
from tests.web.tables import wait_until


def test_the_board_is_read_from_an_mjpeg_stream(tmp_path):
    table = small_table()
    jpegs = [cv2.imencode(".jpg", table.frame(number / 10))[1].tobytes() for number in range(3)]

    class Stream(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(OSError):
                for jpeg in jpegs * 1000:
                    head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                    self.wfile.write(head + jpeg + b"\r\n")
                    time.sleep(0.1)

    with ThreadingHTTPServer(("127.0.0.1", 0), Stream) as camera:
        Thread(target=camera.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{camera.server_port}/Video"
        try:
            with Served(tmp_path / "data", "--camera", address) as served:
                wait_until(lambda: served.state["board"])
                state = served.state
        finally:
            camera.shutdown()
    assert (state["camera"]["source"], state["camera"]["state"]) == ("attached", "ready")
    assert state["board"]["sections"] == list(table.board.sections)
    assert state["robots"] == robots_json(table.robots)
    assert served.process.returncode == 0
