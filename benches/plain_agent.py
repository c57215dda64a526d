"""The baseline: the same model and masked view, with a plain prompt and one fixed JSON Schema."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass
from typing import Any

import httpx2
from episodes import Episode, Tally
from maskagent import Guard, MaskAgentError

SYSTEM = """You operate a web browser. Reply with the next action as JSON:
{"type": "CLICK", "target": "e1"}
{"type": "TYPE", "target": "e1", "value": "text"}
{"type": "SELECT", "target": "e1", "value": "option"}
{"type": "SCROLL", "target": "down"}
{"type": "DONE"} once the goal is reached
A target is a ref from the page. Write words in square brackets exactly as they are shown."""
SCHEMA = {
    "type": "object",
    "properties": {
        "type": {"enum": ["CLICK", "TYPE", "SELECT", "SCROLL", "DONE"]},
        "target": {"type": "string"},
        "value": {"type": "string"},
    },
    "required": ["type"],
    "additionalProperties": False,
}
# The agent gives up at the same points.
MAX_FAILURES = 4
MAX_REPEATS = 5
MAX_TOKENS = 200


@dataclass(frozen=True)
class PlainModel:
    provider: str
    name: str
    url: str

    def _post(self, path: str, headers: dict[str, str], **body: Any) -> Any:
        url = self.url.rstrip("/").removesuffix("/v1") + path
        is_local = httpx2.URL(url).host in ("127.0.0.1", "localhost")
        reply = httpx2.post(
            url,
            json={"model": self.name, **body},
            headers=headers,
            timeout=600,
            trust_env=not is_local,
        )
        return reply.raise_for_status().json()

    def ask(self, prompt: str) -> tuple[str, int, int]:
        """The reply, and the tokens of the prompt and the reply."""
        messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": prompt}]
        key = os.environ.get(f"{self.provider.upper()}_API_KEY", "none")
        if self.provider == "ollama":
            options = {"temperature": 0, "num_ctx": 8192, "num_predict": MAX_TOKENS}
            out = self._post(
                "/api/chat", {}, messages=messages, format=SCHEMA, stream=False, options=options
            )
            # Ollama gives no counts for a reply that it stopped for repeating itself.
            counts = out.get("prompt_eval_count", 0), out.get("eval_count", 0)
            return out["message"]["content"], *counts
        if self.provider == "openai":
            shape = {"type": "json_schema", "json_schema": {"name": "action", "schema": SCHEMA}}
            headers = {"authorization": f"Bearer {key}"}
            out = self._post(
                "/v1/chat/completions", headers, messages=messages, response_format=shape
            )
            return (
                out["choices"][0]["message"]["content"],
                out["usage"]["prompt_tokens"],
                out["usage"]["completion_tokens"],
            )
        headers = {"x-api-key": key, "anthropic-version": "2023-06-01"}
        config = {"format": {"type": "json_schema", "schema": SCHEMA}}
        out = self._post(
            "/v1/messages",
            headers,
            system=SYSTEM,
            messages=messages[1:],
            max_tokens=MAX_TOKENS,
            output_config=config,
        )
        text = "".join(block.get("text", "") for block in out["content"])
        return text, out["usage"]["input_tokens"], out["usage"]["output_tokens"]


def play(episode: Episode, model: PlainModel, max_steps: int, verbose: bool) -> Tally:
    guard = Guard(episode.page, confirm=lambda _: True)
    goal, tally, failures = guard.mask(episode.goal), Tally(), 0
    history: list[str] = []
    tried: list[tuple[str, str]] = []
    while tally.steps < max_steps and not episode.is_over():
        view, steps = guard.observe().text, "\n".join(history) or "none"
        prompt = (
            f"Goal: {goal}\n\nPage:\n{view}\n\nSteps so far:\n{steps}\n\nWhat is the next action?"
        )
        reply, prompt_tokens, reply_tokens = model.ask(prompt)
        tally += Tally(0, 1, 1, prompt_tokens, reply_tokens)
        reply = " ".join(reply.split())
        try:
            result, failures = guard.act(reply), 0
        except MaskAgentError as error:
            result, failures = f"FAILED: {error}", failures + 1
        history.append(f"{reply} -> {result}")
        if verbose:
            print(f"    {history[-1]}", file=sys.stderr)
        tried.append((view, reply))
        if result == "done" or failures == MAX_FAILURES or tried.count(tried[-1]) == MAX_REPEATS:
            break
    return tally
