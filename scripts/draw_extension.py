"""Puts the extension's pictures in docs/ together from those that its tests take.

Run `SHOTS=FOLDER npm test`, and then this with FOLDER.
"""

from __future__ import annotations

import sys
from pathlib import Path

from PIL import Image

DOCS = Path(__file__).parents[1] / "docs"
GAP, HEIGHT = 12, 800
PICTURES = {
    "extension": ["confirmation-light", "filled-dark", "seen-light"],
    "extension-privacy": ["privacy-light", "details-dark", "chats-light"],
    "extension-assistant": ["agent-picker-light", "tabs-dark", "mcp-light", "recordings-dark"],
    "extension-preview": ["code-light", "preview-light"],
}


def main() -> None:
    for name, states in PICTURES.items():
        shots = [Image.open(Path(sys.argv[1]) / f"{state}.png") for state in states]
        scaled = [shot.resize((shot.width * HEIGHT // shot.height, HEIGHT)) for shot in shots]
        width, left = sum(shot.width + GAP for shot in scaled) + GAP, GAP
        whole = Image.new("RGB", (width, HEIGHT + 2 * GAP), "#cfd8dc")
        for shot in scaled:
            whole.paste(shot, (left, GAP))
            left += shot.width + GAP
        whole.quantize(256).save(DOCS / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
