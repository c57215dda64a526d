"""Finds and starts Firefox."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from websockets.sync.client import connect

from .._errors import MaskAgentError
from .._files import make_folder
from .session import BidiSession
from .tab import FirefoxTab

_PROGRAMS = ("firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox")
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
# Earlier ones lack the events for downloads, or the history that a page can read.
_LEAST_VERSION = 149
_START_SECONDS = 60
_STOP_SECONDS = 10


def find_firefox() -> str | None:
    folders = [os.environ[name] for name in _WINDOWS_FOLDERS if name in os.environ]
    on_windows = [str(Path(folder, "Mozilla Firefox/firefox.exe")) for folder in folders]
    installed = filter(None, map(shutil.which, [*_PROGRAMS, *on_windows]))
    return os.environ.get("MASKAGENT_FIREFOX") or next(installed, None)


def _proxy_capability(proxy: str) -> dict[str, Any]:
    address = urlsplit(proxy)
    if address.username or address.scheme not in ("http", "socks5"):
        message = "Firefox takes an http:// or socks5:// proxy, without a user name and password"
        raise MaskAgentError(message, "invalid_option")
    if address.scheme == "socks5":
        return {"proxyType": "manual", "socksProxy": address.netloc, "socksVersion": 5}
    return {"proxyType": "manual", "httpProxy": address.netloc, "sslProxy": address.netloc}


def _start(profile: Path, headed: bool) -> subprocess.Popen[bytes]:
    command = [find_firefox() or "firefox", "--no-remote", "--profile", str(profile)]
    command += ["--remote-debugging-port", "0", *([] if headed else ["--headless"]), "about:blank"]
    quiet = subprocess.DEVNULL
    try:
        # In a session of its own, Ctrl-C does not reach it before the command has wound up.
        return subprocess.Popen(
            command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
    except OSError:
        advice = "Install it (Debian: sudo apt-get install firefox-esr), or set MASKAGENT_FIREFOX"
        raise MaskAgentError(f"Firefox was not found. {advice}", "browser") from None


def _port_of(process: subprocess.Popen[bytes], announcement: Path) -> int:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(FileNotFoundError, json.JSONDecodeError):
            return int(json.loads(announcement.read_text())["ws_port"])
        time.sleep(0.05)
    causes = "--headed needs a display, and no other browser may be using the folder of --profile"
    raise MaskAgentError(f"Firefox did not start: {causes}", "browser")


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()


def _close(session: BidiSession, process: subprocess.Popen[bytes]) -> None:
    """Only a Firefox that ends in order writes all of its profile."""
    with suppress(MaskAgentError, subprocess.TimeoutExpired):
        session.send("browser.close", {}, timeout=_STOP_SECONDS)
        process.wait(_STOP_SECONDS)


@contextmanager
def open_firefox(
    headed: bool = False,
    profile: Path | None = None,
    viewport: tuple[int, int] | None = None,
    proxy: str | None = None,
) -> Iterator[FirefoxTab]:
    capabilities = {"proxy": _proxy_capability(proxy)} if proxy else {}
    with ExitStack() as cleanup:
        temporary = TemporaryDirectory(prefix="maskagent-", ignore_cleanup_errors=True)
        scratch = Path(cleanup.enter_context(temporary))
        folder = make_folder(profile or scratch / "profile")
        announcement = folder / "WebDriverBiDiServer.json"
        announcement.unlink(missing_ok=True)
        process = _start(folder, headed)
        cleanup.callback(_stop, process)
        port = _port_of(process, announcement)
        socket = connect(
            f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None, ping_interval=None
        )
        session = BidiSession(cleanup.enter_context(socket), port, capabilities)
        cleanup.callback(_close, session, process)
        if int(session.version.partition(".")[0]) < _LEAST_VERSION:
            message = f"Firefox {session.version} is too old: it needs {_LEAST_VERSION} or later"
            raise MaskAgentError(message, "browser")
        # As in Chromium, a download is kept only if the user names a folder.
        behavior = {"type": "allowed", "destinationFolder": str(scratch)}
        session.send("browser.setDownloadBehavior", {"downloadBehavior": behavior})
        width, height = viewport or (1280, 720)
        size = {"viewport": {"width": width, "height": height}, "userContexts": ["default"]}
        session.send("browsingContext.setViewport", size)
        yield FirefoxTab(
            session, session.send("browsingContext.create", {"type": "tab"})["context"]
        )
