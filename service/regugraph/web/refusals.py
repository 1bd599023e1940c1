"""Every failure as a status and a message: JSON for a program, a page for a browser."""

from http import HTTPStatus
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.exceptions import HTTPException

from regugraph.web.rendering import render
from regugraph_messages import NotFoundError, UnavailableError, listing, printable

FAULT = "regugraph met a fault of its own. The service's log has the details."


class RefusalError(HTTPException):
    """An HTTP error that can travel from a worker process."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.status_code, self.detail)


def refusal_of(error: Exception) -> HTTPException:
    match error:
        case HTTPException():
            return error
        case RequestValidationError():
            return RefusalError(HTTPStatus.UNPROCESSABLE_ENTITY, _mistakes(error))
        case NotFoundError():
            return RefusalError(HTTPStatus.NOT_FOUND, str(error))
        case UnavailableError() | OSError():
            return RefusalError(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
    return RefusalError(HTTPStatus.UNPROCESSABLE_ENTITY, str(error))


async def refuse(request: Request, error: Exception) -> Response:
    refusal = refusal_of(error)
    status, message = HTTPStatus(refusal.status_code), refusal.detail
    if "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"detail": message}, status, refusal.headers)
    template = "sign_in.html" if status == HTTPStatus.UNAUTHORIZED else "refusal.html"
    page = render(template, status=status, message=message, request=request)
    return HTMLResponse(page, status, refusal.headers)


def _mistakes(error: RequestValidationError) -> str:
    """Each field and what is wrong with it. What was sent is never echoed."""
    mistakes: dict[str, str] = {}
    for mistake in error.errors():
        field = str(mistake["loc"][1]) if len(mistake["loc"]) > 1 else "The request"
        mistakes.setdefault(field, mistake["msg"].removeprefix("Value error, ").rstrip("."))
    return printable(listing(f"{field}: {text}" for field, text in mistakes.items())) + "."
