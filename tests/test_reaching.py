"""Addresses, keys, headers and proxies: what is sent where, and what never is."""

import base64
import json
import logging
import subprocess
import sys
from pathlib import Path

import pytest
from models import ask
from server import Raw, claude, error
from suites import suite

from earned.bots.faults import Refused
from earned.config.models import ModelSettings
from earned.errors import InputError

SECRET = "s3cret/of-the-gateway"
AMBIENT = """OPENAI_API_KEY OPENAI_ADMIN_KEY OPENAI_ORG_ID OPENAI_PROJECT_ID AZURE_OPENAI_API_KEY AZURE_OPENAI_AD_TOKEN
ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_PROFILE""".split()
KINDS = {
    "openai": ("", "chat", "OPENAI_API_KEY"),
    "azure": ("?api-version=1", "chat", "AZURE_OPENAI_API_KEY"),
    "anthropic": ("", "anthropic", "ANTHROPIC_API_KEY"),
}


def any_api(body):
    return Raw(200, {**claude("hi").body, "choices": [{"message": {"content": "hi"}}], "output": []})


@pytest.mark.parametrize(
    ("address", "api", "path", "header"),
    [
        (
            "/openai/deployments/d?api-version=1",
            "chat",
            "/openai/deployments/d/chat/completions?api-version=1",
            "Api-Key",
        ),
        ("/openai/deployments/d/chat/completions?api-version=1", "chat", None, "Api-Key"),
        ("/openai/deployments/d/?api-version=1", "responses", "/openai/responses?api-version=1", "Api-Key"),
        ("?api-version=1", "chat", "/openai/deployments/m/chat/completions?api-version=1", "Api-Key"),
        ("/models?api-version=1", "chat", "/models/chat/completions?api-version=1", "Api-Key"),
        ("/openai/v1?api-version=preview", "responses", "/openai/v1/responses?api-version=preview", "Api-Key"),
        ("/openai/v1/", "chat", "/openai/v1/chat/completions", "Authorization"),
        ("/v1?team=a", "chat", "/v1/chat/completions?team=a", "Authorization"),
        ("", "anthropic", "/v1/messages", "Authorization"),
        ("/gateway/v1", "anthropic", "/gateway/v1/messages", "Authorization"),
    ],
)
def test_an_address_gives_the_path_and_the_keys_header(serve, monkeypatch, address, api, path, header):
    monkeypatch.setenv("MY_KEY", "sk-mine")
    server = serve(any_api)
    ask(server.url.removesuffix("/v1") + address, api=api, api_key_env="MY_KEY")
    (sent,) = server.headers
    assert (sent["path"], min(name for name in sent if "sk-mine" in sent[name])) == (path or address, header)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("has_key", [True, False])
def test_nothing_of_the_environment_is_sent_but_the_apis_own_key(serve, monkeypatch, kind, has_key):
    query, api, own = KINDS[kind]
    server, other = serve(any_api), serve(any_api)
    for name in AMBIENT:
        monkeypatch.setenv(name, f"ambient-{name}")
    for name in ("OPENAI_BASE_URL", "AZURE_OPENAI_ENDPOINT", "ANTHROPIC_BASE_URL"):
        monkeypatch.setenv(name, other.url)
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "X-Gate: ambient\nauthorization: ambient\nx-api-key: ambient\nAPI-KEY: ambient")
    for name in {own, "OPENAI_API_KEY" if kind == "azure" else own} if not has_key else ():
        monkeypatch.delenv(name)
    ask(server.url + query, api=api)
    (sent,) = server.headers
    keys = (value for name, value in sent.items() if "ambient" in value or name.endswith(("Key", "Authorization")))
    assert {key.split()[-1] for key in keys} == ({f"ambient-{own}"} if has_key else set())
    assert (other.requests, "stainless" in str(sent).lower()) == ([], False)


def test_each_api_has_its_own_default_server(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    assert ModelSettings(model="m", api="anthropic").server == "https://api.anthropic.com"
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:2")
    servers = [ModelSettings(model="m", api=api).server for api in ("chat", "anthropic")]
    assert servers == ["http://127.0.0.1:1/v1", "http://127.0.0.1:2"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_key_in_the_headers_takes_the_place_of_the_usual_one(serve, monkeypatch, caplog, kind):
    query, api, usual = KINDS[kind]
    monkeypatch.setenv(usual, "ambient")
    monkeypatch.setenv("TOKEN", SECRET)
    caplog.set_level(logging.DEBUG)
    server = serve(any_api)
    ask(server.url + query, api=api, headers={"authorization": "Bearer ${TOKEN}", "X-Team": "$5 a"})
    (sent,) = server.headers
    assert (sent["Authorization"], sent["X-Team"]) == (f"Bearer {SECRET}", "$5 a")
    assert ("ambient" in str(sent), SECRET in caplog.text) == (False, False)


@pytest.mark.parametrize("kind", ["model", "url"])
@pytest.mark.parametrize("status", [200, 400])
def test_a_secret_header_is_neither_shown_nor_stored(cli, serve, monkeypatch, kind, status):
    monkeypatch.setenv("GATE", SECRET)
    said = f"hi, you sent {SECRET}"
    body = {"choices": [{"message": {"content": said}}]} if status == 200 else {"error": {"message": said}}
    server = serve(Raw(status, json.dumps(body).replace("/", r"\/")))
    bot = {"model": "m", "base_url": server.url}
    bot = bot if kind == "model" else {"url": server.url, "reply_path": "choices.0.message.content"}
    suite({**bot, "headers": {"X-Gate": "${GATE}"}})
    result = cli("test", "--runs", 1, "--html", "report.html")
    kept = (
        b"".join(path.read_bytes() for path in Path().rglob("*") if path.is_file()) + (result.out + result.err).encode()
    )
    assert server.headers[0]["X-Gate"] == SECRET
    assert (b"you sent [key]" in kept, b"s3cret" in kept) == (True, False)


def test_a_short_secret_is_hidden_in_an_error_and_spoils_no_word(serve):
    with pytest.raises(Refused, match=r"quota is used up.*\[key\] has no quota"):
        ask(serve(error(429, "quo has no quota", code="insufficient_quota")), headers={"X-Token": "quo"})


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"headers": {"X-Gate": "${UNSET_GATE}"}}, "UNSET_GATE, named by `headers.X-Gate`, is not set"),
        ({"headers": {"X-Gate": "s3cret\nX-Other: 1"}}, "one line of ASCII"),
        ({"headers": {"X-Gate: s3cret": ""}}, "write `Name: value`"),
        ({"headers": {"X-Gate": "${GATE"}}, "as ${NAME}"),
        ({"headers": {"Content-Length": "1"}}, "cannot be set"),
        ({"headers": {"X-Gate": "1"}, "url": "", "python": "bot:answer"}, "go with `model` or `url`"),
    ],
)
def test_a_bad_header_is_refused_on_loading(cli, serve, keys, cause):
    suite({"url": serve("hi").url, **keys})
    result = cli("test")
    assert (result.code, cause in result.err, "office.yaml:" in result.err) == (2, True, True)
    assert "s3cret" not in result.err


def test_a_url_bot_gets_no_models_key_and_no_cookie(cli, serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    server = serve(Raw(200, "hi", {"Set-Cookie": "session=1"}))
    suite({"url": f"{server.url}?tenant=a"})
    assert cli("test", "--runs", 2, "--concurrency", 1).code == 0
    assert (server.headers[1]["path"], {"Authorization", "Cookie"} & server.headers[1].keys()) == (
        "/v1?tenant=a",
        set(),
    )


@pytest.fixture
def proxied(serve, monkeypatch):
    """A proxy, and a server on another address of the loopback, since 127.0.0.1 is never proxied."""
    proxy = serve(any_api)
    for scheme in ("http", "https"):
        monkeypatch.setenv(f"{scheme}_proxy", f"http://user:p%40ss@127.0.0.1:{proxy.server_port}")
    monkeypatch.setenv("no_proxy", "")
    return proxy, serve(any_api, host="127.0.0.2")


@pytest.mark.parametrize("api", ["chat", "anthropic"])
def test_a_proxy_gets_its_credentials(proxied, api):
    proxy, server = proxied
    ask(server, api=api)
    assert proxy.headers[0]["path"].startswith(server.url)
    assert proxy.headers[0]["Proxy-Authorization"] == f"Basic {base64.b64encode(b'user:p@ss').decode()}"


def test_a_proxy_that_refuses_a_tunnel_stops_the_run_and_sees_no_key(proxied, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-mine")
    proxy, server = proxied
    with pytest.raises(Refused, match="proxy's user and password"):
        ask(server.url.replace("http:", "https:"))
    assert ("Proxy-Authorization" in proxy.headers[0], "sk-mine" in str(proxy.headers)) == (True, False)


def test_a_local_or_excepted_server_is_not_proxied(proxied, serve, monkeypatch):
    proxy, server = proxied
    monkeypatch.setenv("no_proxy", "127.0.0.2")
    assert (ask(serve("hi")), ask(server), proxy.requests) == ("hi", "hi", [])
    assert "Proxy-Authorization" not in server.headers[0]


def test_a_proxy_that_cannot_be_used_is_named_without_its_password(proxied, monkeypatch):
    monkeypatch.setenv("http_proxy", "ftp://user:s3cret@127.0.0.1:1")
    with pytest.raises(InputError, match="http_proxy must be") as caught:
        ask(proxied[1])
    assert "s3cret" not in str(caught.value)


def test_no_client_is_imported_until_a_model_is_named():
    code = "import sys, earned.cli, earned.judges.panel; print({'openai', 'anthropic', 'httpx2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
