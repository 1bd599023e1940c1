"""The checks that every request passes before it is routed, and before its body is read."""

import hashlib
import secrets
import time
from collections.abc import Collection
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import urlsplit

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from regugraph.views.pages import CONTENT_SECURITY_POLICY
from regugraph.web.refusals import RefusalError, refuse
from regugraph.web.settings import Settings

SIGN_IN = "/sign-in"
SESSION_SECONDS = 12 * 3600
SIGN_IN_BYTES = 16 << 10
BODY_BYTES = 1 << 20

HEADERS = {
    "Content-Security-Policy": (
        f"{CONTENT_SECURITY_POLICY}; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with no-referrer, a browser hides a form's origin too
    "X-Content-Type-Options": "nosniff",
}


class Keys:
    """The token, and the sessions of browsers that gave it. Only digests are kept and compared.

    A cookie goes to every port of its host, so it holds a session that ends, and not the token.
    """

    def __init__(self, token: str) -> None:
        self._token = _digest(token)
        self._sessions: dict[bytes, float] = {}

    def is_token(self, text: str) -> bool:
        return secrets.compare_digest(_digest(text), self._token)

    def is_session(self, text: str) -> bool:
        return self._sessions.get(_digest(text), 0) > time.time()

    def open_session(self) -> str:
        session, now = secrets.token_urlsafe(32), time.time()
        self._sessions = {known: end for known, end in self._sessions.items() if end > now}
        self._sessions[_digest(session)] = now + SESSION_SECONDS
        return session

    def close_session(self, text: str) -> None:
        self._sessions.pop(_digest(text), None)


def cookie_name(request: Request) -> str:
    """One for each port, so that two services on a host do not sign each other out."""
    return f"regugraph-{request.url.port or 0}"


def unauthorised(message: str) -> RefusalError:
    return RefusalError(HTTPStatus.UNAUTHORIZED, message, {"WWW-Authenticate": "Bearer"})


class Guard:
    """Wraps the whole app, so that no route can be added without it."""

    def __init__(
        self, app: ASGIApp, settings: Settings, keys: Keys, upload_paths: Collection[str]
    ) -> None:
        self._app, self._settings, self._keys = app, settings, keys
        self._body_bytes = dict.fromkeys(upload_paths, settings.limits.upload_mib << 20)
        self._body_bytes[SIGN_IN] = SIGN_IN_BYTES

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request, send = Request(scope), _with_headers(send)
        try:
            self._check_host(request)
            self._check_caller(request)
            receive = _limited(request, receive, self._body_bytes.get(scope["path"], BODY_BYTES))
        except RefusalError as refusal:
            return await (await refuse(request, refusal))(scope, receive, send)
        return await self._app(scope, receive, send)

    def _check_host(self, request: Request) -> None:
        """Another site can point its own name at this machine, but cannot change that header."""
        host = request.headers.get("host", "")
        with suppress(ValueError):
            address = urlsplit(f"//{host}")
            plain = address.netloc == host and "@" not in host and address.port != 0
            if plain and address.hostname in self._settings.hosts:
                return
        message = "The service does not answer to this name. Start it with --allow-host NAME."
        raise RefusalError(HTTPStatus.BAD_REQUEST, message)

    def _check_caller(self, request: Request) -> None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        has_token = scheme.lower() == "bearer" and self._keys.is_token(token.strip())
        signing_in = (request.method, request.scope["path"]) == ("POST", SIGN_IN)
        by_cookie = not (has_token or signing_in)
        if by_cookie and not self._keys.is_session(request.cookies.get(cookie_name(request), "")):
            raise unauthorised("Send the service's token, as `Authorization: Bearer TOKEN`.")
        # A browser sends its cookie unasked, and always says where a write comes from.
        origin, host = request.headers.get("origin"), request.headers["host"]
        foreign = origin not in (f"http://{host}", f"https://{host}") if origin else by_cookie
        if foreign and request.method not in ("GET", "HEAD"):
            message = "The service takes no such request from a page that is not its own."
            raise RefusalError(HTTPStatus.FORBIDDEN, message)


def _limited(request: Request, receive: Receive, most: int) -> Receive:
    """Refuse a body by its stated length at once, and one of no stated length as it arrives."""
    size = f"{most >> 20:,} MiB" if most >> 20 else f"{most >> 10} KiB"
    message = f"This is larger than the service's limit of {size}. Nothing was stored."
    if int(request.headers.get("content-length", 0)) > most:
        raise RefusalError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
    received = 0

    async def counting() -> Message:
        nonlocal received
        part = await receive()
        received += len(part.get("body", b""))
        if received > most:
            raise RefusalError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
        return part

    return counting


def _with_headers(send: Send) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in HEADERS.items():
                headers.setdefault(name, value)
        await send(message)

    return sending


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()
