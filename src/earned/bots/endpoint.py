"""One address, and what holds for every call to it: a deadline, bounded retries, no redirect and no cookie."""

from __future__ import annotations

import json
import random
import threading
import time
from collections.abc import Callable, Mapping
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any, TypeVar
from urllib.parse import SplitResult, urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2

from earned import __version__
from earned.bots.complaints import failure
from earned.bots.credentials import Credentials
from earned.bots.faults import CallFailed, Passing, Refused
from earned.config.models import ModelSettings
from earned.errors import InputError

T = TypeVar("T")
#: Posts a body through `Endpoint.http`. It returns the response whatever its status, or raises an error of httpx2.
Send = Callable[[bytes], httpx2.Response]

_LONGEST_WAIT = 120
_MAX_BODY = 64 * 2**20
# A server that has never answered is given up on after this many calls, rather than retried for every case.
_UNREACHED_CALLS = 3


class Endpoint:
    """Safe to share between threads."""

    def __init__(self, url: str, settings: ModelSettings, credentials: Credentials) -> None:
        parts = urlsplit(url)
        # httpx2 would make a user's name into an Authorization header, in place of the key.
        self.address = parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="")
        self._shown = self.address._replace(query="").geturl()
        self._settings, self._credentials = settings, credentials
        self._transport = _Bounded(_proxy(self.address), settings.timeout, credentials.headers)
        self.http = httpx2.Client(
            transport=self._transport,
            timeout=settings.timeout,
            headers={"User-Agent": f"earned/{__version__}"},
            # The key is for this address alone, and a session's cookie would tie one run to the next.
            follow_redirects=False,
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=())),
        )
        self._closed = threading.Event()
        self._reached = False
        self._failures = 0
        self._last_failure = ""

    def close(self) -> None:
        """Also ends the waits between retries."""
        self._closed.set()
        self._transport.close()

    def post(self, body: Any) -> str:
        """To the address itself, with no vendor's client between."""
        key = {"Authorization": f"Bearer {self._credentials.key}"} if self._credentials.key else {}
        url, headers = self.address.geturl(), {"Content-Type": "application/json", **key}
        return self.call(
            lambda payload: self.http.post(url, content=payload, headers=headers), body, lambda text, _: text
        )

    def call(self, send: Send, body: Any, read: Callable[[str, Mapping[str, str]], T]) -> T:
        """`read` takes the text and headers of a success. If it raises `Passing`, that too is tried again."""
        payload = json.dumps(body, default=str).encode()
        for attempt in range(self._settings.retries + 1):
            if self._closed.is_set() or (not self._reached and self._failures >= _UNREACHED_CALLS):
                raise CallFailed(self._last_failure or "the run was stopped")
            try:
                response = self._attempt(send, payload)
                text = self._credentials.hidden(response.content.decode(errors="replace"))
                if response.status_code >= 300:
                    raise self.failure(response.status_code, text, response.headers)
                return read(text, response.headers)
            except Passing as fault:
                self._last_failure = str(fault)
                wait = min(8, 0.5 * 2**attempt) * random.uniform(0.75, 1) if fault.wait is None else fault.wait
                if attempt == self._settings.retries or wait > _LONGEST_WAIT:
                    self._failures += 1
                    raise CallFailed(f"{fault} (tried {attempt + 1} times)" if attempt else str(fault)) from None
                self._closed.wait(wait)
        raise AssertionError("the last attempt returns or raises")

    def failure(self, status: int, body: Any, headers: Mapping[str, str]) -> CallFailed | Refused:
        return failure(self._shown, status, body, headers, self._credentials)

    def _attempt(self, send: Send, payload: bytes) -> httpx2.Response:
        try:
            response = send(payload)
        except httpx2.ProxyError as error:
            if str(error).startswith("407"):
                raise self.failure(407, str(error), {}) from None
            raise Passing(f"the proxy cannot reach {self._shown}: {error}") from None
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            advice = "is the server running?" if "SSL" not in str(error) else str(error)
            raise Passing(f"{self._shown} cannot be reached; {advice}") from None
        except httpx2.TimeoutException:
            self._reached = True
            raise Passing(f"{self._shown} gave no answer within {self._settings.timeout:g} s") from None
        except (httpx2.HTTPError, OSError) as error:
            self._reached = True
            cause = self._credentials.hidden_in_error(str(error))
            raise Passing(f"the connection to {self._shown} broke: {cause}") from None
        self._reached = True
        return response


class _Bounded(httpx2.HTTPTransport):
    """httpx2 times each read, so a server that drips its answer would never meet the time-out."""

    def __init__(self, proxy: httpx2.Proxy | None, seconds: float, headers: Mapping[str, str]) -> None:
        super().__init__(proxy=proxy, limits=httpx2.Limits(max_connections=None, max_keepalive_connections=256))
        self._seconds, self._headers = seconds, headers

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        deadline = time.monotonic() + self._seconds
        # Added last, so that they win, and no client's debugging log holds them.
        request.headers.update(self._headers)
        response, body = super().handle_request(request), bytearray()
        try:
            for piece in response.iter_bytes():
                body += piece
                if len(body) > _MAX_BODY:
                    raise CallFailed("the answer is too large")
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("the deadline has passed")
        finally:
            response.close()
        response.headers.pop("Content-Encoding", None)
        return httpx2.Response(response.status_code, headers=response.headers, content=bytes(body))


def _proxy(address: SplitResult) -> httpx2.Proxy | None:
    if address.hostname in ("localhost", "127.0.0.1", "::1") or proxy_bypass(address.netloc):
        return None
    if not (url := getproxies().get(address.scheme)):
        return None
    try:
        proxy = httpx2.Proxy(url if "://" in url else f"http://{url}")
        if proxy.url.scheme in ("http", "https"):
            return proxy
    except (ValueError, httpx2.InvalidURL):
        pass
    # Its text may hold a password.
    raise InputError(f"the variable {address.scheme}_proxy must be an address that starts with http:// or https://")
