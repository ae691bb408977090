"""The server: on loopback only, with a token in every path, and Host and Origin checked."""

import asyncio
import contextlib
import logging
import os
import secrets
import socket
from collections.abc import Awaitable
from http import HTTPStatus
from pathlib import Path
from typing import Any

import msgspec
from websockets.asyncio import server as websockets
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from oomph.core.errors import OomphError
from oomph.editor import messages
from oomph.editor.service import Page, Service

MOST_PAGES = 8
_BETWEEN_MESSAGES = 0.004  # seconds: a flood must not keep the interpreter from the game
_BETWEEN_FEEDS = 0.05
_CLOSE_TIMEOUT = 0.25
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_QUIET = logging.Logger("oomph.editor", logging.CRITICAL)  # a dropped connection is no news


def listen(port: int | None, last_port: int) -> socket.socket:
    """On the port that was asked for, or else on the last one if it is free, or else on any."""
    if port is None:
        with contextlib.suppress(OSError, OverflowError):
            return socket.create_server(("127.0.0.1", last_port))
    try:
        return socket.create_server(("127.0.0.1", port or 0))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise OomphError(f"the editor cannot listen on port {port}: {reason}") from error


class Server:
    """Owns the listening socket. It serves the page's files, and carries its messages."""

    def __init__(self, listener: socket.socket, token: str, service: Service) -> None:
        self._listener, self._token, self._service = listener, token, service
        port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}/{token}/"
        self._hosts = f"127.0.0.1:{port}", f"localhost:{port}"
        page = Path(__file__).with_name("page")
        self._files = {file.name: file for file in page.iterdir() if file.suffix in _TYPES}

    async def serve_until(self, closing: Awaitable[object]) -> None:
        # Or a reply that follows other news waits 40 ms for its acknowledgement. asyncio sets this
        # only on the sockets that it makes itself. Each connection inherits it.
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        server = await websockets.serve(
            self._serve_page,
            sock=self._listener,
            process_request=self._admit,
            compression=None,
            max_size=messages.LARGEST_MESSAGE,
            open_timeout=60,  # a browser opens connections before it has a use for them
            ping_timeout=None,  # a game at a breakpoint stops this thread too
            server_header=None,
            logger=_QUIET,
        )
        await closing
        server.close()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(server.wait_closed(), _CLOSE_TIMEOUT)

    def _admit(self, connection: websockets.ServerConnection, request: Request) -> Response | None:
        hosts, origins = request.headers.get_all("Host"), request.headers.get_all("Origin")
        token, _, name = request.path.partition("?")[0].removeprefix("/").partition("/")
        own_host = len(hosts) == 1 and hosts[0] in self._hosts
        own_origin = own_host and origins == [f"http://{hosts[0]}"]
        if not (
            own_host
            and (own_origin or (not origins and name != "live"))
            and secrets.compare_digest(token.encode(errors="replace"), self._token.encode())
        ):
            return connection.respond(HTTPStatus.FORBIDDEN, "Use the address that oomph printed.\n")
        if name == "live":
            full = len(self._service.pages) >= MOST_PAGES
            return connection.respond(503, "Too many pages are open.\n") if full else None
        if (file := self._files.get(name or "index.html")) is None:
            return connection.respond(HTTPStatus.NOT_FOUND, "There is no such page.\n")
        body = file.read_bytes()
        policy = f"default-src 'self'; connect-src ws://{hosts[0]}; frame-ancestors 'none'"
        headers = {
            "Content-Type": f"{_TYPES[file.suffix]}; charset=utf-8",
            "Content-Length": str(len(body)),
            "Content-Security-Policy": policy,
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-store",
            "Connection": "close",
        }
        return Response(HTTPStatus.OK, "OK", Headers(headers), body)

    async def _serve_page(self, connection: websockets.ServerConnection) -> None:
        async def send(news: dict[str, Any]) -> None:
            await connection.send(msgspec.json.encode(news), text=True)

        async def feed() -> None:
            # It asks for news only when the last has gone, so nothing piles up for a slow page.
            with contextlib.suppress(ConnectionClosed):
                while True:
                    await send(self._service.news(page))
                    await asyncio.sleep(_BETWEEN_FEEDS)

        self._service.pages.append(page := Page())
        feeding = asyncio.create_task(feed())
        try:
            with contextlib.suppress(ConnectionClosed):
                async for data in connection:
                    if (message := messages.decode(data)) is None:
                        await connection.close(CloseCode.POLICY_VIOLATION, "unknown message")
                        return
                    reply = await self._service.answer(page, message)
                    await send(self._service.news(page) | {"reply": reply})
                    await asyncio.sleep(_BETWEEN_MESSAGES)
        finally:
            feeding.cancel()
            await self._service.leave(page)
