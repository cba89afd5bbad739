"""Posts JSON to one address, with a time-out and bounded retries."""

from __future__ import annotations

import json
import math
import os
import random
import threading
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3

from earned import __version__
from earned.bots.faults import CallFailed, Refused, Rejected, Unusable, read_complaint
from earned.errors import InputError

_LONGEST_WAIT = 120
_MAX_BODY = 64 * 2**20
# A server that has never answered is given up on after this many calls, rather than retried for every case.
_UNREACHED_CALLS = 3


class _Passing(CallFailed):
    """Worth another try, after `wait` seconds if the server named a time."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


def read_key(variable: str | None, default: str | None = None) -> str:
    key = os.environ.get(variable or default or "", "").strip()
    if variable and not key:
        raise InputError(f"the environment variable {variable}, named by `api_key_env`, is not set")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"the key in {variable or default} holds characters that a header cannot")
    return key


class Endpoint:
    """Safe to share between threads. The key goes into a header and is kept out of every message."""

    def __init__(
        self, url: str, key: str, timeout: float, retries: int, headers: Mapping[str, str] | None = None
    ) -> None:
        self._url, self._key, self._timeout, self._retries = url, key, timeout, retries
        parts = urlsplit(url)
        self._shown = f"{parts.scheme}://{parts.netloc}{parts.path}"
        self._headers = {"Content-Type": "application/json", "User-Agent": f"earned/{__version__}", **(headers or {})}
        if key:
            self._headers["Authorization"] = f"Bearer {key}"
        local = parts.hostname in ("localhost", "127.0.0.1", "::1")
        proxy = None if local or proxy_bypass(parts.netloc) else getproxies().get(parts.scheme)
        self._pool = urllib3.ProxyManager(proxy, maxsize=256) if proxy else urllib3.PoolManager(maxsize=256)
        self._closed = threading.Event()
        self._reached = False
        self._failures = 0
        self._last_failure = ""

    def close(self) -> None:
        """Also ends the waits between retries."""
        self._closed.set()
        self._pool.clear()

    def post(self, body: Any) -> str:
        payload = json.dumps(body).encode()
        for attempt in range(self._retries + 1):
            if self._closed.is_set() or (not self._reached and self._failures >= _UNREACHED_CALLS):
                raise CallFailed(self._last_failure or "the run was stopped")
            try:
                return self._attempt(payload)
            except _Passing as fault:
                self._last_failure = str(fault)
                wait = min(8, 0.5 * 2**attempt) * random.uniform(0.75, 1) if fault.wait is None else fault.wait
                if attempt == self._retries or wait > _LONGEST_WAIT:
                    self._failures += 1
                    raise CallFailed(f"{fault} (tried {attempt + 1} times)" if attempt else str(fault)) from None
                self._closed.wait(wait)
        raise AssertionError("the last attempt returns or raises")

    def failure(self, status: int, text: str, headers: Mapping[str, str] | None = None) -> CallFailed | Refused:
        """What an error's body means. Some servers send one with status 200."""
        complaint, headers = read_complaint(text), headers or {}
        cause = f"{self._shown} answered {status}: {complaint.message[:300]}"
        if complaint.overflow:
            return Unusable(f"the context overflowed: {complaint.message[:300]}")
        if complaint.out_of_credit or status == 402:
            return Refused(f"the quota is used up: {cause}")
        if status in (401, 403):
            return Refused(f"the key was {'refused' if self._key else 'missing'}: {cause}")
        if status == 404:
            return Refused(f"no such model or address: {cause}")
        retry = headers.get("x-should-retry")
        if retry == "true" or (retry != "false" and (status in (408, 409, 429) or status >= 500)):
            return _Passing(cause, _retry_after(headers))
        return Rejected(cause, complaint)

    def _attempt(self, payload: bytes) -> str:
        deadline = time.monotonic() + self._timeout
        try:
            # No redirects: the key is for this address alone.
            response = self._pool.urlopen(
                "POST",
                self._url,
                body=payload,
                headers=self._headers,
                retries=False,
                redirect=False,
                timeout=urllib3.Timeout(total=self._timeout),
                preload_content=False,
            )
            self._reached = True
            text = self._read(response, deadline)
        except urllib3.exceptions.NewConnectionError:
            raise _Passing(f"{self._shown} cannot be reached; is the server running?") from None
        except (urllib3.exceptions.TimeoutError, TimeoutError):
            self._reached = True
            raise _Passing(f"{self._shown} gave no answer within {self._timeout:g} s") from None
        except (urllib3.exceptions.HTTPError, OSError) as error:
            self._reached = True
            raise _Passing(f"the connection to {self._shown} broke: {error}") from None
        # A placeholder such as "none" is no secret, and is a word that a reply may use.
        if len(self._key) >= 12 or (self._key and response.status >= 300):
            text = text.replace(self._key, "[key]")
        if response.status >= 300:
            raise self.failure(response.status, text, response.headers)
        return text

    def _read(self, response: urllib3.BaseHTTPResponse, deadline: float) -> str:
        """In pieces, so that a server which drips its answer still meets the time-out."""
        body = bytearray()
        while piece := response.read1(2**16, decode_content=True):
            body += piece
            if len(body) > _MAX_BODY or time.monotonic() > deadline:
                response.close()
                raise CallFailed("the answer is too large") if len(body) > _MAX_BODY else TimeoutError
        response.release_conn()
        return body.decode(errors="replace")


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, scale in (("retry-after-ms", 1000), ("retry-after", 1)):
        try:
            if math.isfinite(seconds := float(headers.get(name, "")) / scale):
                return max(0.0, seconds)
        except ValueError:
            continue
    try:
        return max(0.0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    except ValueError:
        return None
