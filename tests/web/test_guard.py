import http.client
import re
import stat

import httpx
import pytest
from fastapi.routing import iter_route_contexts

from regugraph.web import guard
from regugraph.web.app import create_app
from regugraph.web.settings import Settings, find_token
from regugraph_messages import RegugraphError

MULTIPART = {"Content-Type": "multipart/form-data; boundary=edge"}


@pytest.fixture
def stranger(service):
    with httpx.Client(base_url=service.url, timeout=300, trust_env=False) as client:
        yield client


@pytest.fixture
def browser(stranger, service):
    assert stranger.post("/sign-in", data={"token": service.token}).status_code == 303
    return stranger


def announce(service, path, size, headers):
    """The status that answers a request's head, when no byte of its body has been sent."""
    connection = http.client.HTTPConnection("127.0.0.1", httpx.URL(service.url).port, timeout=60)
    connection.request("POST", path, headers={"Content-Length": size, **MULTIPART, **headers})
    return connection.getresponse().status


def test_with_no_token_or_a_wrong_one_every_route_refuses(service, stranger, tmp_path):
    routes = [
        (method, re.sub(r"{.*?}", "x", route.path) + ("" if route.methods else "/swagger-ui.css"))
        for route in iter_route_contexts(create_app(Settings("t", tmp_path)).routes)
        for method in route.methods or ["GET"]
    ]
    paths = {path for _, path in routes}
    assert paths >= {"/", "/docs", "/docs/files/swagger-ui.css", "/openapi.json", "/api/add"}
    cookie = f"regugraph-{httpx.URL(service.url).port}"
    for headers in (
        {},
        {"Accept": "text/html"},
        {"Authorization": f"Bearer {service.token[:-1]}"},
        {"Authorization": "Bearer caf\xe9".encode("latin-1")},
        {"Cookie": f"{cookie}={service.token}"},
    ):
        for method, path in [*routes, ("GET", "/no-such-route"), ("GET", "/sign-in")]:
            response = stranger.request(method, path, headers=headers)
            assert response.status_code == 401, (method, path, headers)


def test_a_browser_gets_a_cookie_that_is_not_the_token_and_ends_at_sign_out(service, stranger):
    cookie = stranger.post("/sign-in", data={"token": service.token}).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie and service.token not in cookie
    assert stranger.get("/api/jobs").status_code == 200
    stranger.post("/sign-out", headers={"Origin": service.url})
    assert stranger.get("/api/jobs", headers={"Cookie": cookie.split(";")[0]}).status_code == 401


def test_a_session_ends(monkeypatch):
    monkeypatch.setattr(guard, "SESSION_SECONDS", -1)
    keys = guard.Keys("token")
    assert not keys.is_session(keys.open_session())


@pytest.mark.parametrize(
    ("page", "reached"),
    [("/study?study=a+b", "/study?study=a+b"), ("//other.test", "/"), ("/\\other.test", "/")],
)
def test_signing_in_leads_only_to_the_services_own_pages(service, stranger, page, reached):
    response = stranger.post("/sign-in", data={"token": service.token, "page": page})
    assert response.headers["location"] == reached


@pytest.mark.parametrize(
    "host", ["other.test", "localhost.other.test", "other.test@localhost", "localhost:x", "[", ""]
)
def test_another_host_name_is_refused_even_with_the_token(service, host):
    assert service.client.get("/api/jobs", headers={"Host": host}).status_code == 400


@pytest.mark.parametrize("origin", ["http://other.test", "http://127.0.0.1:1", "null", None])
def test_a_cookie_writes_only_from_the_services_own_pages(service, browser, origin):
    headers = {"Origin": origin} if origin else {}
    assert browser.post("/jobs/none/cancel", headers=headers).status_code == 403
    assert browser.post("/jobs/none/cancel", headers={"Origin": service.url}).status_code == 404


def test_a_body_is_refused_before_it_is_sent(service):
    token = {"Authorization": f"Bearer {service.token}"}
    assert announce(service, "/api/load/study", 1 << 20, {}) == 401
    assert announce(service, "/sign-in", 1 << 20, {}) == 413
    assert announce(service, "/api/load/study", 5 << 20, token) == 413
    assert announce(service, "/api/query", 2 << 20, token) == 413


def test_an_upload_of_no_stated_length_is_cut_off(service, uploads):
    head = b'--edge\r\nContent-Disposition: form-data; name="source"; filename="a.csv"\r\n\r\n'
    parts = iter([head, *[b"x" * (1 << 20)] * 5, b"\r\n--edge--\r\n"])
    response = service.client.post("/api/load/network", content=parts, headers=MULTIPART)
    assert response.status_code == 413
    assert "limit of 4 MiB" in response.json()["detail"]
    assert uploads() == []


def test_pages_and_refusals_may_run_no_script_and_are_not_cached(service, stranger):
    for response in (service.client.get("/jobs"), stranger.get("/")):
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "script-src" not in policy
        assert "frame-ancestors 'none'" in policy
        assert response.headers["cache-control"] == "no-store"


def test_it_listens_on_loopback_and_says_when_the_port_is_taken(service, cli):
    address = httpx.URL(service.url)
    assert address.host == "127.0.0.1"
    result = cli("serve", "--port", address.port)
    assert result.exit_code == 1 and "Cannot listen" in result.stderr


def test_the_token_is_made_once_and_kept_private(tmp_path, monkeypatch, caplog):
    monkeypatch.delenv("REGUGRAPH_TOKEN", raising=False)
    file = tmp_path / "token"
    with caplog.at_level("INFO", "regugraph"):
        token = find_token(file)
    assert find_token(file) == token
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert str(file) in caplog.text and token not in caplog.text
    monkeypatch.setenv("REGUGRAPH_TOKEN", "short")
    with pytest.raises(RegugraphError, match="16 or more"):
        find_token(file)
