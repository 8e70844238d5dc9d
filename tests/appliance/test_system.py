"""The units and the shell scripts, as far as they can be tried without being root."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SCRIPTS = [ROOT / "install.sh", *ROOT.glob("systemd/*.sh")]

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the appliance is a Linux machine")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)


def verify(folder, change=lambda text: text):
    for unit in ROOT.glob("systemd/ricochet-*"):
        # It insists that the programs exist.
        text = re.sub(r"ExecStart=/opt/\S+", "ExecStart=/bin/true", unit.read_text())
        (folder / unit.name).write_text(change(text))
    return run("systemd-analyze", "verify", "--recursive-errors=no", *folder.iterdir())


@needs("systemd-analyze")
def test_systemd_accepts_the_units_and_would_refuse_a_misspelt_key(tmp_path):
    assert (done := verify(tmp_path)).returncode == 0, done.stderr
    assert verify(tmp_path, lambda text: text.replace("WatchdogSec", "WatchdogSecs")).returncode != 0


def test_no_hardening_hides_the_camera_the_pins_or_the_compiled_solver():
    keys = set(re.findall(r"(?m)^(\w+)=", (ROOT / "systemd/ricochet-referee.service").read_text()))
    assert {"User", "WatchdogSec", "ProtectSystem"} <= keys
    assert not keys & {
        "PrivateDevices",
        "DeviceAllow",
        "ProtectClock",
        "ProcSubset",
        "MemoryDenyWriteExecute",
    }


@needs("shellcheck")
def test_shellcheck_finds_nothing():
    assert run("shellcheck", *SCRIPTS).stdout == ""


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--pin", "12"], "4 to 12 digits"),
        (["--language=es"], "en, fr or de"),
        (["--name", "my table"], "letters, digits and hyphens"),
        (["--ring", "500"], "1 to 144"),
        (["--country"], "needs a value"),
        (["--purge"], "goes with --uninstall"),
        (["--hotpot"], "no option --hotpot"),
    ],
)
def test_the_installer_refuses_bad_flags(flags, complaint):
    done = run("bash", "-c", 'source "$0"; read_flags "$@"', ROOT / "install.sh", *flags)
    assert (done.returncode, complaint in done.stderr) == (2, True)


WORLD = """
now=0 raised=''
sleep() { ((now += $1, now <= UNTIL)); }
iw() { ((now >= PHONES_UNTIL)) || echo Station; }
nmcli() {
    case "$*" in
        *device) echo loopback:connected; ((now >= ONLINE_UNTIL)) || echo wifi:connected ;;
        *--active) [[ -z $raised ]] || echo ricochet-referee-hotspot:wlan0 ;;
        *show) echo 802-11-wireless:ricochet-referee-hotspot; echo "$KNOWN" ;;
        *" up "*) raised=yes; echo "up at $now" ;;
        *" down "*) raised=''; echo "down at $now" ;;
    esac
}
source "$0"
"""


@pytest.mark.parametrize(
    ("online", "phones", "known", "until", "steps"),
    [
        (999, 0, "802-11-wireless:Home", 100, []),
        (30, 0, "802-11-wireless:Home", 100, ["up at 60"]),
        (0, 100, "802-11-wireless:Home", 750, ["up at 45", "down at 690", "up at 735"]),
        (0, 0, "802-3-ethernet:Wired", 700, ["up at 45"]),
    ],
    ids=["at home", "network lost", "looks again when unused", "knows no other Wi-Fi"],
)
def test_the_hotspot_comes_only_without_a_network(online, phones, known, until, steps):
    world = {"ONLINE_UNTIL": str(online), "PHONES_UNTIL": str(phones), "KNOWN": known, "UNTIL": str(until)}
    done = run("bash", "-c", WORLD, ROOT / "systemd/hotspot.sh", env={"PATH": "/usr/bin:/bin", **world})
    assert (done.stdout.splitlines(), done.stderr) == (steps, "")
