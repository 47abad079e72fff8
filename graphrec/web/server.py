"""Running the app."""

import os
import socket

import uvicorn

from graphrec.errors import GraphrecError
from graphrec.library import Library
from graphrec.web.app import create_app
from graphrec.web.site import Site


def listen(host: str, port: int) -> socket.socket:
    """Binding first gives a clear error, and a port for port 0."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise GraphrecError(f"cannot listen on {host}, port {port}: {cause}") from None
    # Connections inherit this; without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(library: Library, site: Site) -> uvicorn.Server:
    """Start it with `run([listener])`."""
    config = uvicorn.Config(
        create_app(library, site),
        log_level="warning",
        access_log=False,  # addresses hold tokens, and what people read
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)
