"""The file of results of `replay --rows`, from which a second run knows what not to enter again."""

from __future__ import annotations

import hashlib
import json
import os
import secrets
from collections import Counter
from pathlib import Path
from typing import Any

from .. import MaskAgentError
from .._files import naming, write_private

VERSION = 1
# The site may hold a row with one of these results.
MAY_BE_THERE = ("entered", "unsure")

Row = dict[str, Any]


class Journal:
    """JSON Lines: a head, and then results. A row's latest result is the one that counts.

    A row is known by a salted hash of its cells, so that the table may be sorted or added to.
    """

    def __init__(self, path: Path, site: str) -> None:
        self.path = path
        if not path.exists() or not path.stat().st_size:
            head = {"version": VERSION, "site": site, "salt": secrets.token_hex(16)}
            write_private(path, f"{json.dumps(head)}\n".encode())
        content = path.read_bytes()
        # A line that was cut short was written before anything that it announces happened.
        whole = content[: content.rfind(b"\n") + 1]
        try:
            head, *results = map(json.loads, whole.splitlines())
            version, self._salt, first_site = head["version"], head["salt"], head["site"]
            self._latest = {result["id"]: result for result in results}
        except (ValueError, KeyError, TypeError):
            raise self._error("is damaged, or is no file of results") from None
        if version != VERSION:
            raise self._error(
                f"has version {version}, and this MaskAgent reads {VERSION}: update it"
            )
        if first_site != site:
            raise self._error(f"has the results for {first_site}: name another file with --results")
        with naming(path):
            os.truncate(path, len(whole))

    def _error(self, problem: str) -> MaskAgentError:
        return MaskAgentError(f"{self.path} {problem}", "invalid_option")

    def identify(self, rows: list[Row]) -> None:
        """Gives each row its `id`, and refuses one that was entered and has changed since."""
        seen: Counter[str] = Counter()
        for row in rows:
            cells = json.dumps([self._salt, sorted(row["data"].items())])
            digest = hashlib.sha256(cells.encode()).hexdigest()[:20]
            seen[digest] += 1
            row["id"] = f"{digest}-{seen[digest]}"
        present = {row["id"] for row in rows}
        vanished = {
            result["row"]
            for result in self._latest.values()
            if result["status"] in MAY_BE_THERE and result["id"] not in present
        }
        for row in rows:
            if row["number"] in vanished and row["id"] not in self._latest:
                raise self._error(
                    f"says that row {row['number']} was entered, and that row has changed since: "
                    "change it back, or for a new table name another file with --results"
                )

    def status_of(self, row: Row) -> str | None:
        status: str | None = self._latest.get(row["id"], {}).get("status")
        return status

    def note(self, row: Row, status: str, **details: object) -> None:
        """The result is on the disk when this returns."""
        result = {"row": row["number"], "status": status, **details, "id": row["id"]}
        self._latest[row["id"]] = result
        with naming(self.path), self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(result, ensure_ascii=False) + "\n")
            file.flush()
            os.fsync(file.fileno())
