"""The official clients, each held to one address and one key. They are slow to import, so that waits until here."""

from __future__ import annotations

import re
from types import ModuleType
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import httpx2

from earned.bots.credentials import Credentials
from earned.bots.endpoint import Endpoint, Send
from earned.config.models import ModelSettings
from earned.errors import missing_extra

# The clients insist on a key, and without one they look for any that the machine has. This one is never sent.
_NO_KEY = "none"
_PROTOCOL_HEADERS = frozenset({"Accept", "Content-Type", "anthropic-version"})
_PER_CALL_HEADERS = ("Authorization", "x-stainless-retry-count", "x-stainless-read-timeout", "x-stainless-timeout")
_DEPLOYMENT = re.compile(r"(?P<endpoint>.+)/openai/deployments/(?P<name>[^/]+)")
_AZURE_RESOURCE = re.compile(r"(?P<endpoint>https?://[^/]+)(/openai)?")


def reach(settings: ModelSettings, path: str) -> tuple[Endpoint, Send]:
    """`path` is the API's own, which `base_url` may already end with."""
    server = urlsplit(settings.server)
    query = dict(parse_qsl(server.query, keep_blank_values=True))
    root = server.path.rstrip("/").removesuffix(path)
    if settings.api == "anthropic":
        root, variables, make = root.removesuffix("/v1"), ["ANTHROPIC_API_KEY"], _anthropic
    elif "api-version" in query:
        variables, make = ["AZURE_OPENAI_API_KEY", "OPENAI_API_KEY"], _azure
    else:
        variables, make = ["OPENAI_API_KEY"], _openai
    credentials = Credentials(settings, variables)
    endpoint = Endpoint(server._replace(path=root + path).geturl(), settings, credentials)
    vendor, client = make(
        settings,
        base_url=endpoint.address._replace(path=root, query="").geturl(),
        default_query=query,
        api_key=credentials.key or _NO_KEY,
        http_client=endpoint.http,
        timeout=settings.timeout,
        # They would retry a used-up quota, and not an error inside a 200.
        max_retries=0,
    )
    # Azure's client places the deployment itself. The others would only join the same address anew for every call.
    target = path if make is _azure else endpoint.address._replace(query="").geturl()
    return endpoint, _sender(vendor, client, target, bool(credentials.key))


def _openai(settings: ModelSettings, **options: Any) -> tuple[ModuleType, Any]:
    import openai

    return openai, openai.OpenAI(**options)


def _azure(settings: ModelSettings, **options: Any) -> tuple[ModuleType, Any]:
    import openai

    base_url = options.pop("base_url")
    if found := _DEPLOYMENT.fullmatch(base_url) or _AZURE_RESOURCE.fullmatch(base_url):
        options |= {
            "azure_endpoint": found["endpoint"],
            "azure_deployment": found.groupdict().get("name", settings.model),
        }
    else:
        options["base_url"] = base_url
    return openai, openai.AzureOpenAI(api_version=options["default_query"]["api-version"], **options)


def _anthropic(settings: ModelSettings, **options: Any) -> tuple[ModuleType, Any]:
    try:
        import anthropic
    except ImportError:
        raise missing_extra("`api: anthropic`", "anthropic") from None
    return anthropic, anthropic.Anthropic(open_telemetry=False, **options)


def _sender(vendor: ModuleType, client: Any, target: str, has_key: bool) -> Send:
    # A client adds headers from the environment, meant for its vendor's own host, and others that describe the machine.
    key = client.auth_headers if has_key else {}
    kept = {name: value for name, value in client.default_headers.items() if name in _PROTOCOL_HEADERS} | key
    unasked = {*client.default_headers, *client.auth_headers, *_PER_CALL_HEADERS} - kept.keys()
    # What is kept comes last, since these are merged in order and without regard to case.
    options = {"headers": dict.fromkeys(unasked, vendor.omit) | kept}
    raw = vendor.APIResponse[bytes]

    def send(payload: bytes) -> httpx2.Response:
        # The typed methods are slower, and know only their vendor's own fields.
        try:
            response: httpx2.Response = client.post(target, content=payload, cast_to=raw, options=options).http_response
        except vendor.APIStatusError as error:
            response = error.response
        except vendor.APIConnectionError as error:
            raise error.__cause__ from None
        return response

    return send
