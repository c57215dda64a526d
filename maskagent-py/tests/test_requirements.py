"""What the package needs can be had on the oldest Python that it promises."""

import subprocess
import sys
from importlib.metadata import metadata, requires


def test_the_package_and_its_mcp_extra_resolve_on_the_oldest_python(tmp_path):
    oldest = metadata("maskagent")["Requires-Python"].removeprefix(">=")
    needed = [line.split(";")[0] for line in requires("maskagent") if "transformers" not in line]
    assert oldest == "3.10" and any(line.startswith("mcp") for line in needed)
    command = [sys.executable, "-m", "pip", "install", "--dry-run", "--ignore-installed"]
    command += ["--python-version", oldest, "--only-binary=:all:", "--target", tmp_path, *needed]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
