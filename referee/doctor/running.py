"""The doctor's checks of a table that is running, which holds the camera, the pins and the port."""

from collections.abc import Iterator
from pathlib import Path

from engine.phrases import say
from hardware.cameras import CameraState
from referee.access.guests import Access
from referee.access.network import base_url
from referee.camera.status import STARTING
from referee.doctor.findings import Finding, Health
from referee.doctor.machine import check_host_pin, check_power, check_storage
from referee.doctor.seeing import CAMERA_MENDS, check_frame_rate, judge_picture, untested_view
from referee.doctor.wiring import check_running_panel
from referee.loop.table import Table
from web.backend import UNREACHABLE


def check_running_table(table: Table, home: Path, access: Access) -> Iterator[Finding]:
    yield from _check_seeing(table)
    yield from check_running_panel(table.settings, table.panel)
    yield from check_power()
    yield check_storage(table.settings.server.data)
    if hosts := access.reachable_hosts():
        address = base_url(hosts[0], access.port)
        yield Finding("network", Health.OK, say("Phones can reach the table at {address}", address=address))
    else:
        mend = say("Join the phones' Wi-Fi, then tap “Let phones in” in the referee's own browser.")
        yield Finding("network", Health.WARNING, UNREACHABLE, mend)
    yield check_host_pin(home)


def _check_seeing(table: Table) -> Iterator[Finding]:
    camera, settings = table.real_camera, table.settings
    if camera is None:
        yield Finding("camera", Health.UNTESTED, say("No real camera is in use."))
    elif (status := camera.status).state is not CameraState.LIVE or not camera.latest:
        told = table.camera.describe()
        is_wired = told["source"] == "attached" and "://" not in settings.camera_source
        mend = CAMERA_MENDS.get(status.state) if is_wired else None
        is_explained = told["advice"] and status.state is not CameraState.FAILED
        message = told["advice"][0] if is_explained else status.detail or STARTING
        yield Finding("camera", Health.FAULT, message, mend)
    else:
        yield check_frame_rate(status, list(camera.times), settings.camera.frame_rate)
        yield from judge_picture(camera.latest.image, settings.server.data)[0]
        return
    yield from untested_view()
