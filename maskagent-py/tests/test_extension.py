"""The extension's other tests are in maskagent-extension/tests. This one needs a real Ollama."""

import os
import subprocess
from pathlib import Path

import local_ollama


def test_the_panel_fills_a_form_with_real_ollama(real):
    command = ["node", "--test", "maskagent-extension/tests/real-ollama.js"]
    environment = {**os.environ, "OLLAMA_URL": real, "OLLAMA_MODEL": local_ollama.TINY.name}
    root = Path(__file__).parents[2]
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "pass 1" in done.stdout, done.stdout + done.stderr
