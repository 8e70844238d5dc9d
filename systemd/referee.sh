#!/bin/bash
# The `referee` command on an installed table. `doctor` and `setup` run as the service does, so that they see
# what it sees.
set -euo pipefail

readonly NAME=ricochet-referee
readonly PROGRAM=/opt/$NAME/current/bin/referee DATA=/var/lib/$NAME

as_service() (
    cd "$DATA"
    umask 027
    setpriv --reuid "$NAME" --regid "$NAME" --init-groups --no-new-privs \
        --inh-caps +net_bind_service --ambient-caps +net_bind_service \
        env -i LANG=C.UTF-8 TERM="${TERM:-dumb}" PATH=/usr/bin:/usr/sbin HOME="$DATA" \
        REFEREE_SETTINGS=/etc/$NAME/settings.toml REFEREE_DATA="$DATA" NUMBA_CACHE_DIR=/var/cache/$NAME \
        "$PROGRAM" "$@"
)

doctor() {
    if [[ -d /run/systemd/system ]]; then
        systemctl is-active --quiet "$NAME" ||
            echo "The service is not ready. If that lasts, \`journalctl -u $NAME -n 30\` says why." >&2
        if [[ $(systemctl is-active "$NAME") == activ* ]]; then
            echo "The service is stopped during the test, to free the camera and the pins. Its game is kept." >&2
            trap 'systemctl start --no-block "$NAME"' EXIT
            systemctl stop "$NAME"
        fi
    fi
    as_service doctor "$@"
}

setup() {
    local owner=${SUDO_USER:-root} copy
    as_service setup "$@"
    # The data folder is closed to other users, so the card is handed over. Neither end of that is root's work.
    copy=$(getent passwd "$owner" | cut -d: -f6)/referee-card.html
    if runuser -u "$NAME" -- cat "$DATA/card.html" | (umask 077 && runuser -u "$owner" -- tee "$copy" >/dev/null); then
        echo "To print it, fetch it with: scp $owner@$(uname -n).local:$copy ." >&2
    fi
}

if [[ ${1:-} != doctor && ${1:-} != setup || " $* " =~ \ (-h|--help)\  ]]; then
    exec "$PROGRAM" "$@"
fi
if ((EUID != 0)); then
    echo "On an installed table, run: sudo referee $1" >&2
    exit 2
fi
case $1 in
    doctor) doctor "${@:2}" ;;
    setup) setup "${@:2}" ;;
esac
