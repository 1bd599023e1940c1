"""The app, and the server that runs it."""

import socket
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from regugraph.server.local import default_home
from regugraph.web import answers, api, pages
from regugraph.web.backend import running
from regugraph.web.docs import add_docs
from regugraph.web.guard import Guard, Keys
from regugraph.web.refusals import refuse
from regugraph.web.settings import LOOPBACK, Limits, Settings, find_token
from regugraph.web.tasks import TASKS
from regugraph_messages import RegugraphError, note, warn

ABOUT = """Active regulators, disease subtypes and pathway activity networks.

A query answers at once. Whatever stores or fits is a job: follow its `Location` until it has ended.
Send the token as `Authorization: Bearer TOKEN`, or [sign in](/) and try the routes here.
"""


def serve(host: str, port: int, allowed_hosts: Collection[str], limits: Limits) -> None:
    """Run the service until it is interrupted. Port 0 is any free one."""
    folder = _own_folder()
    hosts = LOOPBACK | {name.lower().strip("[]") for name in (host, *allowed_hosts)}
    settings = Settings(find_token(folder / "token"), folder, hosts - {"0.0.0.0", "::"}, limits)
    with _listen(host, port) as listener:
        try:
            answers.require_database()  # starts the local server
        except RegugraphError as error:
            warn(str(error))  # it may yet come up, and until then each request says the same
        if host not in LOOPBACK:
            warn(f"Listening on {host} without encryption. Put an HTTPS proxy in front.")
        name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(
            host, f"[{host}]" if ":" in host else host
        )
        note(f"Serving http://{name}:{listener.getsockname()[1]} until Ctrl-C.")
        config = uvicorn.Config(
            create_app(settings),
            access_log=False,  # addresses hold the names of samples
            log_level="error",
            server_header=False,
            ws="none",
            timeout_keep_alive=30,
            timeout_graceful_shutdown=5,
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def create_app(settings: Settings) -> FastAPI:
    keys = Keys(settings.token)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Any]]:
        with running(settings) as backend:
            yield {"backend": backend, "keys": keys}

    app = FastAPI(
        title="regugraph",
        version=version("regugraph"),
        description=ABOUT,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    for router in (api.queries, api.files, api.jobs, pages.router):
        app.include_router(router)
    add_docs(app)
    for error in (HTTPException, RequestValidationError, RegugraphError, OSError):
        app.add_exception_handler(error, refuse)
    uploads = [
        f"/{root}/{path}" for path in TASKS if TASKS[path].file_fields() for root in ("api", "new")
    ]
    app.add_middleware(Guard, settings, keys, uploads)

    schema = app.openapi()
    schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    schema["security"] = [{"token": []}]
    return app


def _own_folder() -> Path:
    home = default_home().resolve()
    for folder in (home, home / "service"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise RegugraphError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host."
        ) from None
    # Else a response's body waits 40 ms for the client to acknowledge its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
