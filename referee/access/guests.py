"""Who may come in, on which addresses the referee listens for them, and the links that they scan."""

import logging
from pathlib import Path
from threading import Lock

import web
from engine.errors import InputError, RefereeError, RefusedError
from engine.phrases import say
from referee.access import certificate
from referee.access.credentials import Credentials
from referee.access.network import https_port_for, join_url, lan_addresses, local_name

log = logging.getLogger(__name__)


class Access(Credentials):
    """HTTPS is served beside HTTP, on the same addresses, from the first time that a phone asks for it."""

    _server: web.Server

    def __init__(self, data_folder: Path, host: str) -> None:
        super().__init__(data_folder)
        self.port = self.https_port = 0
        self._folder, self._host = data_folder, host
        self._let_in: set[str] = set()
        """The addresses that `let_phones_in` has added."""
        self._secured: set[str] = set()
        self._lock = Lock()

    def listen(self, server: web.Server, port: int) -> int:
        """Return the port, which for 0 is any free one."""
        self._server = server
        try:
            self.port = self._server.listen(self._host, port)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            message = (
                f"Cannot listen on {self._host}, port {port}: {cause}. Choose another with --host or --port."
            )
            raise InputError("cannot_listen", message) from error
        self._resume_https()
        return self.port

    def join_urls(self, path: str = "/") -> list[str]:
        return [join_url(host, self.port, self.table_code, path) for host in self.reachable_hosts()]

    def reachable_hosts(self) -> list[str]:
        """The addresses and names at which phones can reach the referee now, the likeliest first."""
        if self._host in ("0.0.0.0", "::"):
            return [*lan_addresses(), local_name()]
        return self._added_addresses() if web.is_loopback(self._host) else [self._host]

    def let_phones_in(self) -> None:
        """Listen on the present networks too, until the referee stops. A later network needs another call."""
        if not (addresses := lan_addresses()):
            raise RefusedError("no_network", say("This computer is on no network. Join the phones' Wi-Fi."))
        with self._lock:
            for address in set(addresses) - self._let_in if web.is_loopback(self._host) else ():
                try:
                    self._server.listen(address, self.port)
                except OSError as error:
                    raise _cannot_listen(address, error) from error
                self._let_in.add(address)
        self._resume_https()

    def serve_https(self) -> int:
        """Return the port."""
        with self._lock:
            try:
                pem = certificate.ensure_certificate(self._folder, local_name(), lan_addresses())
            except OSError as error:
                message = say("The certificate cannot be saved: {cause}.", cause=str(error.strerror))
                raise RefusedError("not_saved", message) from error
            # Our own host first: the first chooses the port, and this one has the most in use.
            hosts = dict.fromkeys((self._host, *self._added_addresses()))
            for host in [host for host in hosts if host not in self._secured]:
                try:
                    self.https_port = self._listen_securely(host, pem)
                except OSError as error:
                    raise _cannot_listen(host, error) from error
                self._secured.add(host)
            return self.https_port

    def _resume_https(self) -> None:
        """A camera page that was left open finds the referee again after a restart."""
        if (self._folder / certificate.FILE_NAME).exists():
            try:
                self.serve_https()
            except RefereeError as error:
                log.warning("%s", error)

    def _listen_securely(self, host: str, pem: Path) -> int:
        if self.https_port:
            return self._server.listen(host, self.https_port, pem)
        try:
            return self._server.listen(host, https_port_for(self.port), pem)
        except OSError:
            return self._server.listen(host, 0, pem)

    def _added_addresses(self) -> list[str]:
        return [address for address in lan_addresses() if address in self._let_in]


def _cannot_listen(host: str, error: OSError) -> RefusedError:
    message = say("The referee cannot listen on {host}: {cause}.", host=host, cause=str(error.strerror))
    return RefusedError("cannot_listen", message)
