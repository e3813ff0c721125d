"""A small server for the instructor's local pages, with handlers that answer only to a secret path."""

import asyncio
import contextlib
import secrets
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from typing import Any

from tornado import httpserver, netutil, web

from coursekit.core.errors import InputError
from coursekit.core.pages import render

LOOPBACK, PATIENCE_SECONDS, MAX_HEADER_BYTES = "127.0.0.1", 20, 32_000


class Handler(web.RequestHandler):
    """The first part of its path is the secret. Nothing else grants access, so no other site can act here."""

    def initialize(self, secret: str, model: Any) -> None:
        self.secret, self.model = secret, model

    def set_default_headers(self) -> None:
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Cache-Control", "no-store")
        self.set_header("X-Frame-Options", "DENY")
        self.set_header("X-Content-Type-Options", "nosniff")

    def prepare(self) -> None:
        if not secrets.compare_digest(self.request.path.split("/")[1].encode(), self.secret.encode()):
            raise web.HTTPError(403)

    def page(self, template: str, **values: object) -> None:
        self.finish(render(f"classroom/templates/{template}", root=f"/{self.secret}", **values))

    def write_error(self, status_code: int, **details: Any) -> None:
        error = details.get("exc_info", (None, None))[1]
        self.set_status(400 if isinstance(error, InputError) else status_code)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        advice = "Use the whole address that the command printed." if status_code == 403 else self._reason
        self.finish(str(error) if isinstance(error, InputError) else advice)

    def log_exception(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        if not isinstance(error, InputError | web.HTTPError):
            super().log_exception(kind, error, traceback)


@contextlib.contextmanager
def serving(routes: Sequence[Any], host: str, port: int, max_bytes: int) -> Iterator[int]:
    """Serve in the background, and give the port."""
    try:
        sockets = netutil.bind_sockets(port, host)
    except (OSError, OverflowError, UnicodeError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port} ({error}). Choose another with --port."
        ) from error
    started: Future[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = Future()

    async def serve() -> None:
        waits = dict.fromkeys(("idle_connection_timeout", "body_timeout"), PATIENCE_SECONDS)
        application = web.Application(list(routes), log_function=lambda handler: None)
        server = httpserver.HTTPServer(
            application, max_body_size=max_bytes, max_header_size=MAX_HEADER_BYTES, **waits
        )
        server.add_sockets(sockets)
        started.set_result((asyncio.get_running_loop(), stop := asyncio.Event()))
        await stop.wait()
        server.stop()
        await server.close_all_connections()

    (thread := threading.Thread(target=lambda: asyncio.run(serve()), daemon=True)).start()
    loop, stop = started.result()
    try:
        yield sockets[0].getsockname()[1]
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join()
