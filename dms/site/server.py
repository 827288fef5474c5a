"""One web process: waitress, on sockets that it may share with others."""

import socket
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import connection
from waitress.adjustments import Adjustments
from waitress.server import create_server

from dms.site.turns import TakingTurns
from dms.web.threads import spare_threads

CONNECTIONS = 2000
# A connection may hold its socket and a file: an upload being received or a download being sent.
OPEN_FILES = 2 * CONNECTIONS + 500
# The server drops a connection in mid-upload, which shows no message. So it takes more than Dyak will, up to a point.
OVERSIZE_ANSWERED = 5
PROXY: dict[str, Any] = {"trusted_proxy": "*", "trusted_proxy_headers": {"x-forwarded-proto", "x-forwarded-for"}}


def listen(host: str, port: int) -> list[socket.socket]:
    """A name, or "*", may stand for several addresses."""
    addresses: Any = Adjustments(host=host, port=port).listen
    return [socket.create_server(address, family=family) for family, _type, _protocol, address in addresses]


def serve(application: Any, sockets: list[socket.socket]) -> None:
    _allow_open_files()
    server = create_server(
        # While one request waits for another machine, the next can use this one.
        TakingTurns(application) if _database_is_here() else application,
        sockets=sockets,
        threads=settings.WEB_THREADS,
        connection_limit=CONNECTIONS,
        # `select` cannot watch more than 1,024.
        asyncore_use_poll=True,
        max_request_body_size=OVERSIZE_ANSWERED * (settings.MAX_FILE_BYTES + settings.DATA_UPLOAD_MAX_MEMORY_SIZE),
        **(PROXY if settings.BEHIND_HTTPS_PROXY else {}),
    )
    spare_threads.resize = server.task_dispatcher.set_thread_count
    server.run()


def _database_is_here() -> bool:
    host = connection.settings_dict["HOST"]
    return host in ("", "localhost", "127.0.0.1", "::1") or host.startswith("/")


def _allow_open_files() -> None:
    with suppress(ImportError, ValueError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, OPEN_FILES), hard))
