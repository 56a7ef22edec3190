"""Turns what goes wrong into answers. Each has a sentence in `detail`, and goes only to whoever asked."""

import logging
import sqlite3
from collections.abc import Awaitable, Callable

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

import eventcore
from eventcore.output import visible
from eventcore.stores import StoreUnavailable

MAX_REQUEST_BYTES = 4096


def install(app: FastAPI) -> None:
    app.middleware("http")(guard)
    for kind in (RequestValidationError, eventcore.EventcoreError, sqlite3.Error):
        app.add_exception_handler(kind, refuse)


async def guard(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    """Limits the size of a request, and keeps the answer, which may show a hand, out of every cache."""
    if "transfer-encoding" in request.headers:
        return answer(411, "Send the request with a Content-Length.")
    if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
        return answer(413, f"A request may have {MAX_REQUEST_BYTES} bytes at most.")
    response = await call_next(request)
    response.headers["Cache-Control"] = "no-store"
    return response


async def refuse(request: Request, error: Exception) -> Response:
    match error:
        case RequestValidationError():
            faults = [f"{fault['loc'][:2][-1]}: {fault['msg']}." for fault in error.errors()]
            return answer(422, visible(" ".join(faults)))
        case eventcore.Conflict():
            return answer(409, str(error), cause=error.cause, version=error.version)
        case eventcore.GameNotFound():
            return answer(404, "There is no such table.")
        case eventcore.IllegalMove(refusal=refusal):
            # The rule that was broken can tell whether a card is held, so nobody else may hear of this.
            return answer(422, refusal.message, rule=refusal.rule, allowed=refusal.allowed)
        case eventcore.UnreadableMove() | eventcore.SetupError() | eventcore.UsageError():
            return answer(422, str(error))
    # The rest are for the operator: they name the database, and a damaged log's may name a card.
    logging.getLogger("uvicorn.error").error("%s", error)
    if isinstance(error, StoreUnavailable) or getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY:
        return answer(503, "The game cannot be reached. Send the same request again later.")
    return answer(500, "The game cannot be served until the operator has looked at it.")


def answer(status: int, detail: str, **more: object) -> Response:
    return JSONResponse({"detail": detail, **more}, status)
