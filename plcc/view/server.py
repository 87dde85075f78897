"""The web server, in a thread of its own. It guards the door, and never touches the PLC."""

from __future__ import annotations

import asyncio
import secrets
import socket
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.resources import files
from ipaddress import ip_address
from queue import Full, Queue
from threading import Thread

from aiohttp import WSCloseCode, WSMsgType, web
from aiohttp.typedefs import Handler
from msgspec import DecodeError

from plcc.diagnostics import Code, Place, error
from plcc.view.messages import MAX_MESSAGE_BYTES, Alive, Order, Watch, decode

MAX_PAGES, MAX_WAITING_ORDERS = 8, 1000

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(eq=False)
class Visitor:
    """One open page."""

    send: Callable[[bytes], None]  # from any thread
    heard_at: float = field(default_factory=time.monotonic)
    gone: bool = False
    frames_drawn: int = 0
    # The PLC's thread keeps the rest.
    frames_sent: int = 0
    samples_sent: int = 0
    display_sent: object = None
    watching: Watch = field(default_factory=Watch)
    replies: deque[dict[str, object]] = field(default_factory=lambda: deque(maxlen=10))


class Server:
    def __init__(self, host: str, port: int, project: bytes) -> None:
        self.orders: Queue[tuple[Visitor, Order, float]] = Queue(MAX_WAITING_ORDERS)  # and when
        self.visitors: tuple[Visitor, ...] = ()
        self._token = secrets.token_urlsafe(24)
        self._files = {"project.json": (project, "application/json")}
        for file in files("plcc.view").joinpath("static").iterdir():
            if kind := _TYPES.get(file.name.rpartition(".")[2]):
                self._files[file.name] = file.read_bytes(), kind
        self._listener, self._host = _listen(host, port), host.lower()
        bound, port = self._listener.getsockname()[:2]
        self.is_local = ip_address(bound).is_loopback
        if ip_address(bound).is_unspecified:
            self._host = socket.gethostname().lower()
        shown = f"[{self._host}]" if ":" in self._host else self._host
        self.url = f"http://{shown}:{port}/{self._token}/"

    @contextmanager
    def running(self) -> Iterator[None]:
        loop, closing = asyncio.new_event_loop(), asyncio.Event()
        thread = Thread(target=loop.run_until_complete, args=[self._serve(closing)], daemon=True)
        thread.start()
        try:
            yield
        finally:
            loop.call_soon_threadsafe(closing.set)
            thread.join()
            loop.close()

    async def _serve(self, closing: asyncio.Event) -> None:
        app = web.Application(middlewares=[self._guard], client_max_size=MAX_MESSAGE_BYTES)
        app.router.add_get("/{token}/live", self._live)
        app.router.add_get("/{token}/{file:[^/]*}", self._file)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        await web.SockSite(runner, self._listener).start()
        await closing.wait()
        await runner.cleanup()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Host keeps out a site whose name was pointed here, and Origin a site that calls here."""
        token = request.match_info.get("token", "").encode(errors="replace")
        own_origin = f"http://{request.host}"
        origin = request.headers.get("Origin", None if "Upgrade" in request.headers else own_origin)
        if not (
            secrets.compare_digest(token, self._token.encode())
            and self._is_our_name(request)
            and origin == own_origin
        ):
            text = "Open the whole address that plcc printed, with its token.\n"
            raise web.HTTPForbidden(text=text, headers=_HEADERS)
        return await handler(request)

    def _is_our_name(self, request: web.Request) -> bool:
        """At any port, so that an SSH tunnel works."""
        host = request.headers.get("Host", "").lower()
        name, _, port = host.rpartition(":")
        reached_at = request.get_extra_info("sockname", [self._host])[0]
        return (name if port.isdigit() else host).strip("[]") in (
            self._host,
            "localhost",
            reached_at,
        )

    async def _file(self, request: web.Request) -> web.Response:
        if not (found := self._files.get(request.match_info["file"] or "index.html")):
            raise web.HTTPNotFound(headers=_HEADERS)
        return web.Response(body=found[0], content_type=found[1], charset="utf-8", headers=_HEADERS)

    async def _live(self, request: web.Request) -> web.WebSocketResponse:
        if len(self.visitors) >= MAX_PAGES:
            raise web.HTTPServiceUnavailable(text=f"{MAX_PAGES} pages are open already.\n")
        link = web.WebSocketResponse(max_msg_size=MAX_MESSAGE_BYTES, heartbeat=20, compress=False)
        await link.prepare(request)
        loop, outbox = asyncio.get_running_loop(), asyncio.Queue[bytes]()

        def send(frame: bytes) -> None:
            loop.call_soon_threadsafe(outbox.put_nowait, frame)

        async def deliver() -> None:
            with suppress(ConnectionError):
                while True:
                    await link.send_frame(await outbox.get(), WSMsgType.TEXT)

        visitor, delivery = Visitor(send), asyncio.create_task(deliver())
        self.visitors += (visitor,)
        try:
            await self._listen_to(visitor, link)
        finally:
            visitor.gone = True
            self.visitors = tuple(each for each in self.visitors if each is not visitor)
            delivery.cancel()
        await link.close(code=WSCloseCode.POLICY_VIOLATION)  # if it is still open
        return link

    async def _listen_to(self, visitor: Visitor, link: web.WebSocketResponse) -> None:
        with suppress(DecodeError, Full):
            async for message in link:
                if message.type is not WSMsgType.TEXT:
                    return
                request, visitor.heard_at = decode(message.data), time.monotonic()
                if isinstance(request, Alive):
                    visitor.frames_drawn = min(request.drawn, visitor.frames_sent)
                else:
                    self.orders.put_nowait((visitor, request, visitor.heard_at))


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as problem:
        cause = f"cannot listen on {host}:{port}: {problem.strerror}"
        remedy = "name an address of this computer, and a free port or 0"
        raise error(Code.PORT, Place(), cause, remedy) from None
