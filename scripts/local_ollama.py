"""A private Ollama server with a SmolLM2 model, for the demo, the tests and the benchmarks."""

from __future__ import annotations

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
import tools
from tools import CACHE, MissingToolError, say

MODELFILE = '''FROM .
TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop "<|im_end|>"
'''


@dataclass(frozen=True)
class Model:
    name: str
    repository: str
    download: str
    quantize: str | None = None


@dataclass(frozen=True)
class Converted:
    """A model whose GGUF files are on this machine."""

    name: str
    files: list[Path]
    template: str


TINY = Model("smollm2:135m", "HuggingFaceTB/SmolLM2-135M-Instruct", "270 MB")
SMALL = Model("smollm2:1.7b", "HuggingFaceTB/SmolLM2-1.7B-Instruct", "3.4 GB", "q8_0")


def installed_models(url: str) -> list[str] | None:
    """The models of the server at `url`, or None if nothing answers there."""
    try:
        reply = httpx2.get(f"{url}/api/tags", trust_env=False, timeout=5)
        return [model["name"] for model in reply.json()["models"]]
    except (httpx2.HTTPError, ValueError, KeyError):
        return None


def create(name: str, folder: Path, environment: dict[str, str], *flags: str) -> None:
    """Makes a model from the Modelfile in `folder`."""
    command = [str(tools.ollama()), "create", name, "-f", "Modelfile", *flags]
    if subprocess.run(command, cwd=folder, env=environment, stdout=sys.stderr).returncode:
        raise MissingToolError(f"Ollama could not import {name}. Is {CACHE} short of space?")


def import_model(model: Model, environment: dict[str, str]) -> None:
    from huggingface_hub import snapshot_download

    folder = CACHE / "downloads" / model.repository
    say(f"Downloading {model.repository} ({model.download}) from Hugging Face, once")
    try:
        snapshot_download(
            model.repository,
            local_dir=folder,
            allow_patterns=["*.json", "model.safetensors", "merges.txt"],
            ignore_patterns=["*/*"],
        )
    except Exception as error:
        raise MissingToolError(
            f"{model.repository} could not be downloaded ({type(error).__name__}). Check the "
            f"network, or start Ollama yourself and run: ollama pull {model.name}"
        ) from None
    (folder / "Modelfile").write_text(MODELFILE)
    say(f"Importing it into Ollama as {model.name} (up to three minutes)")
    create(model.name, folder, environment, *(["-q", model.quantize] if model.quantize else []))
    shutil.rmtree(folder)


def import_converted(model: Converted, environment: dict[str, str]) -> None:
    lines = [*(f"FROM {file}" for file in model.files), f'TEMPLATE """{model.template}"""']
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Modelfile").write_text("\n".join(lines))
        create(model.name, Path(folder), environment)


@contextmanager
def serve(model: Model | Converted) -> Iterator[str]:
    """Runs Ollama on a free loopback port with `model` installed, and yields its URL."""
    program = tools.ollama()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{probe.getsockname()[1]}"
    url = f"http://{host}"
    # The demo picks the largest model that is installed, so the tests' large ones are kept apart.
    models = CACHE / ("converted" if isinstance(model, Converted) else "models")
    models.mkdir(parents=True, exist_ok=True)
    settings = {"OLLAMA_HOST": host, "OLLAMA_MODELS": str(models), "OLLAMA_NO_CLOUD": "1"}
    environment = {**os.environ, **settings}
    log = CACHE / "ollama.log"
    with log.open("wb") as output:
        server = subprocess.Popen([program, "serve"], env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 60
        while (names := installed_models(url)) is None:
            if server.poll() is not None or time.monotonic() > deadline:
                raise MissingToolError(f"Ollama did not start. Its log is {log}")
            time.sleep(0.2)
        if isinstance(model, Converted):
            import_converted(model, environment)
        elif model.name not in names:
            import_model(model, environment)
        yield url
    finally:
        server.terminate()
        try:
            server.wait(15)
        except subprocess.TimeoutExpired:
            server.kill()
