import time


def wait_for(camera, state):
    """Return the detail once the camera is known to be in that state."""
    deadline = time.monotonic() + 60
    while (status := camera.status).state is not state or status.is_guess:
        assert time.monotonic() < deadline, status
        time.sleep(0.005)
    return status.detail
