"""What a backend pays: masking a chat request, and redacting a long CSV file."""

from __future__ import annotations

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import httpx2
from maskagent import Redactor, Transport

REQUEST_BYTES = 20_000
ROUNDS = 5
URL = "http://127.0.0.1:9/v1/chat/completions"
GIVEN = ["Ann", "Bob", "Maria", "Wei", "Olga", "Sean", "Priya", "Tom"]
FAMILY = ["Keller", "Rossi", "Nguyen", "Smith", "Okafor", "Berg", "Garcia"]


def person(chance: random.Random) -> dict[str, str]:
    return {
        "name": f"{chance.choice(GIVEN)} {chance.choice(FAMILY)}",
        "email": f"user{chance.randrange(10**9)}@example.com",
        "dob": f"{chance.randint(1940, 2005)}-0{chance.randint(1, 9)}-{chance.randint(10, 28)}",
        "passport": f"X{chance.randrange(10**8):08}",
        "note": "Asked about the second invoice",
    }


def request_with(text: str, chance: random.Random) -> bytes:
    """A chat of 20 KB: stretches of page text, each followed by a tool that returns a person."""
    schema = {"type": "object", "properties": {"email": {"type": "string", "description": "Whose"}}}
    tool = {"name": "look_up", "description": "Finds a customer.", "parameters": schema}
    messages: list[object] = []
    request = {
        "model": "m",
        "messages": messages,
        "tools": [{"type": "function", "function": tool}],
    }
    while len(body := json.dumps(request, ensure_ascii=False).encode()) < REQUEST_BYTES:
        said, text, customer = text[:1600], text[1600:], person(chance)
        function = {"name": "look_up", "arguments": json.dumps({"email": customer["email"]})}
        messages += [
            {"role": "user", "content": said},
            {
                "role": "assistant",
                "tool_calls": [{"id": "c", "type": "function", "function": function}],
            },
            {"role": "tool", "tool_call_id": "c", "content": json.dumps(customer)},
        ]
    return body


def milliseconds(
    new_transport: Callable[[], httpx2.BaseTransport], body: bytes, before: bytes
) -> float:
    """The time for a request, in a new transport that has sent the one `before` if there is one."""
    times = []
    for _ in range(ROUNDS):
        transport = new_transport()
        if before:
            transport.handle_request(httpx2.Request("POST", URL, content=before)).read()
        began = time.perf_counter()
        transport.handle_request(httpx2.Request("POST", URL, content=body)).read()
        times.append((time.perf_counter() - began) * 1000)
    return statistics.median(times)


def turn_before(body: bytes) -> bytes:
    request = json.loads(body)
    return json.dumps(request | {"messages": request["messages"][:-3]}).encode()


def requests(data: Path) -> None:
    texts = [
        json.loads(line)["text"] for line in (data / "pages/text.jsonl").read_text().splitlines()
    ]
    chance = random.Random(1)
    prose = "\n".join(texts)
    starts = range(0, len(prose) - REQUEST_BYTES, REQUEST_BYTES)
    bodies = [request_with(prose[start:], chance) for start in starts]
    reply = json.dumps(
        {"choices": [{"message": {"content": "I wrote to [EMAIL_1]. " * 20}}]}
    ).encode()
    server = httpx2.MockTransport(lambda _: httpx2.Response(200, content=iter([reply])))
    print(f"| Added to each of {len(bodies)} requests of 20 KB | Median, ms | Slowest, ms |")
    print("| --- | --- | --- |")
    for name, is_first in [("as a chat's first", True), ("as a chat's next turn", False)]:
        added = []
        for body in bodies:
            before = b"" if is_first else turn_before(body)
            masked = milliseconds(lambda: Transport(Redactor(), inner=server), body, before)
            added.append(masked - milliseconds(lambda: server, body, before))
        print(f"| {name} | {statistics.median(added):.2f} | {max(added):.2f} |")


def tables() -> None:
    print("\n| `maskagent redact` on a CSV file | Seconds | Peak memory, MB |\n| --- | --- | --- |")
    chance = random.Random(1)
    for rows in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            with (path := Path(folder, "people.csv")).open("w") as file:
                print(*person(chance), sep=",", file=file)
                file.writelines(",".join(person(chance).values()) + "\n" for _ in range(rows))
            began = time.perf_counter()
            process = subprocess.Popen(
                [sys.executable, "-m", "maskagent", "redact", path], stdout=subprocess.DEVNULL
            )
            _, status, usage = os.wait4(process.pid, 0)
            assert status == 0
            size = f"{rows:,} rows, {path.stat().st_size / 1e6:.0f} MB"
            print(f"| {size} | {time.perf_counter() - began:.1f} | {usage.ru_maxrss / 1024:.0f} |")


if __name__ == "__main__":
    requests(Path(sys.argv[1]))
    tables()
