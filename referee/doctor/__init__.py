"""The checks of `referee doctor`. Each yields `findings`, and none changes a game or a setting.

`seeing` checks the camera, `wiring` the panel and `machine` the rest. `running` makes the same checks of a
table that is in use, for the owner's page.
"""

from referee.doctor.findings import Finding, Health
from referee.doctor.machine import check_machine
from referee.doctor.seeing import check_seeing
from referee.doctor.wiring import Person, check_wiring

__all__ = ["Finding", "Health", "Person", "check_machine", "check_seeing", "check_wiring"]
