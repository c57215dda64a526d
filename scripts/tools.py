"""Finds or installs the programs that the demo and the tests need.

Run as `tools.py NAME`, with `chromium`, `chromium_languages`, `firefox`, `tesseract` or
`actionlint`.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

CACHE = Path(os.environ.get("MASKAGENT_CACHE") or Path.home() / ".cache" / "maskagent")


class MissingToolError(Exception):
    """A program could not be installed. The message says what to do by hand."""


def say(message: str) -> None:
    print(f"==> {message}", file=sys.stderr, flush=True)


def succeeds(command: Sequence[str], timeout: float | None = None) -> bool:
    try:
        return subprocess.run(command, stdout=sys.stderr, timeout=timeout).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def apt_install(*packages: str) -> bool:
    """Installs Debian packages, if that is possible without asking for a password."""
    if not shutil.which("apt-get"):
        return False
    root = [] if os.geteuid() == 0 else ["sudo", "-n"]
    say(f"Installing {' and '.join(packages)} with apt-get")
    apt = [*root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]
    return succeeds([*apt, "update"]) and succeeds([*apt, "install", "-y", *packages])


def conda_install(name: str, program: str, *packages: str) -> Path | None:
    """Returns `program` from a conda-forge environment in the cache, creating it if need be."""
    prefix = CACHE / name
    path = prefix / "bin" / program
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda and not path.exists():
        say(f"Downloading {' and '.join(packages)} from conda-forge into {prefix}")
        succeeds([conda, "create", "-y", "-p", str(prefix), "-c", "conda-forge", *packages])
    return path if path.exists() else None


def chromium() -> None:
    from maskagent._launch import find_chromium

    if find_chromium() or (apt_install("chromium") and find_chromium()):
        return
    say("Downloading Playwright's Chromium (about 170 MB)")
    if not succeeds([sys.executable, "-m", "playwright", "install", "chromium"], timeout=900):
        raise MissingToolError(
            "Chromium could not be installed. Install Chrome or Chromium (Debian: sudo apt-get "
            "install chromium), or set MASKAGENT_CHROMIUM to its path, and run this again."
        )


def chromium_languages() -> None:
    """Debian keeps the languages, which the extension's tests need, in a package of their own."""
    languages = Path("/usr/lib/chromium/locales")
    is_missing = languages.is_dir() and not (languages / "zh-CN.pak").exists()
    if is_missing and not apt_install("chromium-l10n"):
        raise MissingToolError(
            "The extension's tests need Chromium in Chinese. Install it (Debian: sudo apt-get "
            "install chromium-l10n) and run this again."
        )


def firefox() -> None:
    from maskagent._firefox.launch import find_firefox

    if not find_firefox() and not apt_install("firefox-esr"):
        raise MissingToolError(
            "The tests need Firefox. Install it (Debian: sudo apt-get install firefox-esr), or set "
            "MASKAGENT_FIREFOX to its path, and run this again."
        )


def tesseract() -> None:
    if not shutil.which("tesseract") and not apt_install("tesseract-ocr", "fonts-dejavu-core"):
        raise MissingToolError(
            "The screenshot tests need tesseract. Install it (Debian: sudo apt-get install "
            "tesseract-ocr; macOS: brew install tesseract) and run this again."
        )


def ollama() -> Path:
    if found := shutil.which("ollama"):
        return Path(found)
    if installed := conda_install("ollama", "ollama", "ollama=*=cpu*"):
        return installed
    raise MissingToolError(
        "Ollama is not installed, and neither micromamba nor conda could fetch it. Install it "
        "from https://ollama.com/download and run this again."
    )


def llama_cpp() -> Path:
    packages = "llama.cpp=*=cpu*"
    program = shutil.which("llama-server") or conda_install("llama.cpp", "llama-server", packages)
    if not program:
        raise MissingToolError("llama.cpp could not be installed. It needs micromamba or conda.")
    return Path(program)


def actionlint() -> None:
    """Checks the workflows."""
    program = shutil.which("actionlint") or conda_install("actionlint", "actionlint", "actionlint")
    if not program:
        raise MissingToolError(
            "actionlint is not installed, and neither micromamba nor conda could fetch it. Install "
            "it from https://github.com/rhysd/actionlint and run this again."
        )
    workflows = sorted((Path(__file__).parent.parent / ".github/workflows").glob("*.yml"))
    sys.exit(subprocess.run([program, *workflows]).returncode)


def transformers() -> Path:
    """A Python that has what the extra `transformers` installs, for the benchmarks."""
    packages = ("python=3.11", "pip", "pytorch-cpu", "transformers")
    python = conda_install("transformers", "python", *packages)
    own_needs = ["-m", "pip", "install", "-q", "chardet", "filelock", "greenlet", "httpx2"]
    if not python or not succeeds([str(python), *own_needs]):
        raise MissingToolError("transformers could not be installed. It needs micromamba or conda.")
    return python


def presidio(model: str = "en_core_web_lg") -> Path:
    """A Python that has Presidio and a spaCy model, for the benchmarks."""
    packages = ("python=3.11", "pip", f"spacy-model-{model}")
    python = conda_install(f"presidio-{model}", "python", *packages)
    install = ["-m", "pip", "install", "-q", "presidio-analyzer~=2.2"]
    if model.startswith("ru_"):
        # conda-forge has the Russian model only for an older spaCy.
        install += ["spacy<3.5", "numpy<2", "setuptools<81"]
    if not python or not succeeds([str(python), *install]):
        raise MissingToolError("Presidio could not be installed. It needs micromamba or conda.")
    return python


if __name__ == "__main__":
    try:
        tools = (chromium, chromium_languages, firefox, tesseract, actionlint)
        {tool.__name__: tool for tool in tools}[sys.argv[1]]()
    except MissingToolError as error:
        sys.exit(str(error))
