"""Serves the desk on loopback, to whoever has the address that it prints."""

import inspect
import secrets
import socket
import sys
import threading
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from eventcore import EventcoreError, UsageError, find_game, pages
from eventcore_tools.console.terminal import say
from eventcore_tools.desk import actions
from eventcore_tools.desk.folder import Changed, Folder, Outside, Place

_LARGEST_REQUEST = 4 << 20
# Scripts come only from our own files, so that a name could not run one even if it got into the markup.
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_STATUSES: dict[type, int] = {Outside: 403, Changed: 409}


def serve(path: str, port: int, *, opens_a_browser: bool) -> None:
    """Runs until Ctrl-C. Raises UsageError."""
    folder, start = Folder.around(path)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise UsageError(f"Cannot listen on port {port}: {error.strerror}. Leave out --port.") from None
    # Otherwise the body of each answer would wait some 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port, token = listener.getsockname()[1], secrets.token_urlsafe(18)
    address = f"http://127.0.0.1:{port}/{token}/" + (f"#{urlencode(start)}" if start else "")
    say(f"The desk for {folder.root} is at")
    say((address, "bold"))
    say("Keep this window open. Ctrl-C closes the desk.")
    sys.stdout.flush()
    if opens_a_browser:
        # A browser that runs in the terminal does not return.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    config = uvicorn.Config(application(folder, port, token), log_level="warning", ws="none", lifespan="off")
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def application(folder: Folder, port: int, token: str) -> ASGIApp:
    """Every path begins with the token, so that relative links keep it and no cookie is needed."""

    def decision(request: Request) -> Response:
        query = request.query_params
        place = msgspec.convert(dict(query), Place, strict=False)
        return HTMLResponse(actions.decision(folder, place, with_secrets="secrets" in query))

    def rules(request: Request) -> Response:
        return HTMLResponse(pages.rules(find_game(request.query_params.get("game", ""))))

    routes = [
        *(Route(f"/{each.__name__}", _endpoint(folder, each), methods=["POST"]) for each in actions.ACTIONS),
        Route("/decision", decision),
        Route("/rules", rules),
        Mount("/pages", StaticFiles(packages=[("eventcore.pages", "assets")])),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("assets"), html=True)),
    ]
    handlers: dict[Any, Any] = dict.fromkeys((EventcoreError, msgspec.DecodeError, OSError), _refusal)
    return _guarded(
        Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers=handlers), port, token
    )


def _guarded(inner: ASGIApp, port: int, token: str) -> ASGIApp:
    """Another site can make a browser send requests here, also under a name of its own for this computer."""
    hosts = [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers, given = Headers(scope=scope), scope["path"][1:].partition("/")[0]
        host = headers.get("host")
        is_ours = host in hosts and headers.get("origin") in (None, f"http://{host}")
        if is_ours and secrets.compare_digest(given.encode(errors="replace"), token.encode()):
            await inner(scope, receive, with_headers)
        else:
            refusal = PlainTextResponse("Open the whole address that `eventcore desk` has printed.", 403)
            await refusal(scope, receive, with_headers)

    return guard


def _endpoint(folder: Folder, action: Callable[..., object]) -> Callable[[Request], Awaitable[Response]]:
    """The request's JSON has the action's arguments after the folder, and is checked against their types."""
    _, *parameters = inspect.signature(action).parameters.values()
    fields: list[Any] = [
        (each.name, each.annotation, msgspec.NODEFAULT if each.default is each.empty else each.default)
        for each in parameters
    ]
    decoder = msgspec.json.Decoder(msgspec.defstruct(action.__name__, fields, kw_only=True))

    async def endpoint(request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > _LARGEST_REQUEST:
                return PlainTextResponse(f"That is past the limit of {_LARGEST_REQUEST >> 20} MiB.", 413)
        answer = await run_in_threadpool(action, folder, **msgspec.structs.asdict(decoder.decode(body)))
        return Response(msgspec.json.encode(answer), media_type="application/json")

    return endpoint


def _refusal(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), _STATUSES.get(type(error), 422))
