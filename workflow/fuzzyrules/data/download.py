"""Downloads that end in time, whatever the server does."""

import io
import json
import os
import ssl
import threading
import urllib.request
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from types import FunctionType, SimpleNamespace
from typing import Any, TypeVar
from urllib.parse import urlsplit

import certifi
import pandas as pd
import tenacity
import ucimlrepo.fetch

from fuzzyrules.data import limits

T = TypeVar("T")


@dataclass(frozen=True)
class Patience:
    """How long one attempt may take, how many are made, and the first pause, in seconds."""

    timeout: float = 15
    attempts: int = 3
    pause: float = 0.5

    def run(self, attempt: Callable[[], T]) -> T:
        """Retry `attempt`, but start none after two time-outs' worth of waiting."""
        retrying = tenacity.Retrying(
            stop=tenacity.stop_after_attempt(self.attempts)
            | tenacity.stop_after_delay(2 * self.timeout),
            wait=tenacity.wait_exponential(multiplier=self.pause),
            reraise=True,
        )
        return retrying(self._in_time, attempt)

    def _in_time(self, attempt: Callable[[], T]) -> T:
        """ucimlrepo has no time-out, and a socket's never fires on a server that drips.

        The thread is a daemon, unlike an executor's, so one that hangs lets the process end.
        """
        outcome: Future[T] = Future()

        def work() -> None:
            try:
                outcome.set_result(attempt())
            except Exception as error:
                outcome.set_exception(error)

        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        thread.join(self.timeout)
        if not outcome.done():
            raise TimeoutError(f"no complete answer within {self.timeout:g} s")
        return outcome.result()


def is_offline() -> bool:
    return os.environ.get("FUZZYRULES_OFFLINE", "").lower() not in ("", "0", "false")


def reason_of(error: BaseException) -> str:
    """Why a download failed, in a few words."""
    if isinstance(error, json.JSONDecodeError):
        return "the server's answer is not the JSON expected"
    if isinstance(error.__context__, OSError):  # ucimlrepo hides the cause behind a stock phrase
        error = error.__context__
    reason = " ".join(str(getattr(error, "strerror", None) or error).split())
    return reason[:120] or type(error).__name__


def get(url: str) -> bytes:
    """The content at an address, or at its path on the host that FUZZYRULES_MIRROR names."""
    mirror = os.environ.get("FUZZYRULES_MIRROR", "").rstrip("/")
    if mirror and not url.startswith(f"{mirror}/"):
        url = mirror + urlsplit(url)._replace(scheme="", netloc="").geturl()
    if urlsplit(url).scheme not in ("http", "https"):
        raise ValueError(f"{url} is not a web address")
    context = ssl.create_default_context()  # the system's certificates, a proxy's among them
    context.load_verify_locations(certifi.where())  # Python on macOS comes with none
    with urllib.request.urlopen(url, context=context, timeout=60) as response:
        content: bytes = response.read(limits.BYTES.most + 1)
        limits.BYTES.check(len(content), "the download")
        if response.length:
            raise ConnectionError("the answer was cut off")
    return content


def get_from_uci(uci_id: int, **reading: Any) -> Any:
    """What ucimlrepo's `fetch_ucirepo` gives; `reading` has options for `pandas.read_csv`.

    It has no setting for its address or certificates, so a copy of it makes its requests by `get`.
    """
    request = SimpleNamespace(urlopen=lambda url, **_: io.BytesIO(get(url)))
    ours = {
        "urllib": SimpleNamespace(request=request, parse=urllib.parse, error=urllib.error),
        "pd": SimpleNamespace(
            read_csv=lambda url: pd.read_csv(request.urlopen(url), **reading),
            DataFrame=pd.DataFrame,
        ),
    }
    fetch = FunctionType(ucimlrepo.fetch_ucirepo.__code__, vars(ucimlrepo.fetch) | ours)
    return fetch(name=None, id=uci_id)
