"""Native tools, thinking and pictures, with real models on llama.cpp and Ollama.

These take too long for `make test`. Run them with `make test-models`.
"""

import json
from contextlib import contextmanager

import demo_site
import local_llama
import local_ollama
import pytest
from helpers import DATA, leaked
from maskagent import Agent, Guard, Ollama, OpenAI

# Ollama learns from a template that a model thinks and calls tools, and how it writes both.
SMOLLM3_TEMPLATE = """<|im_start|>system
## Metadata

Reasoning Mode: {{ if .Think }}/think{{ else }}/no_think{{ end }}

## Custom Instructions

{{ .System }}
{{ if .Tools }}
### Tools

<tools>
{{ range .Tools }}{{ json .Function }}
{{ end }}</tools>

Write each call like this:
<tool_call>
{"name": <function-name>, "arguments": <args-json-object>}
</tool_call>
{{ end }}<|im_end|>
{{ range .Messages }}{{ if ne .Role "system" }}<|im_start|>{{ .Role }}
{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}{{ .Content }}
{{- if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{ end }}</tool_call>{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
{{ if not .Think }}<think>

</think>
{{ end }}"""
SMOLVLM_TEMPLATE = """<|im_start|>{{ range .Messages }}
{{- if eq .Role "assistant" }}Assistant{{ else if eq .Role "system" }}System{{ else }}User{{ end -}}
: {{ .Content }}<end_of_utterance>
{{ end }}Assistant:"""
TEMPLATES = {local_llama.SMOLLM3: SMOLLM3_TEMPLATE, local_llama.SMOLVLM: SMOLVLM_TEMPLATE}

on_both_servers = pytest.mark.parametrize("server", ["llama.cpp", "ollama"])


@contextmanager
def served(server, model, sent, **options):
    if server == "ollama":
        local_llama.convert(model)
        files = [model.file, model.vision_file] if model.sees else [model.file]
        name = model.name.lower()
        running = local_ollama.serve(local_ollama.Converted(name, files, TEMPLATES[model]))
    else:
        name, running = model.name, local_llama.serve(model)
    provider = Ollama if server == "ollama" else OpenAI
    with running as url, demo_site.serve(demo_site.tap(url, sent)) as tapped:
        yield provider(name, base_url=tapped, timeout=600, **options)


def all_actions_but(page, *kept):
    """Each tool takes such a model some seconds to read."""
    names = [tool["name"].upper() for tool in Guard(page).tools()]
    return [name for name in [*names, "KEEP_NOTES"] if name not in (*kept, "DONE")]


@on_both_servers
def test_a_native_tool_call_types_a_value_that_the_model_does_not_see(show, server):
    page, sent, events = show("<label>Email <input type=email></label>"), [], []
    with served(server, local_llama.SMOLLM3, sent, small=False, reply_tokens=150) as model:
        options = {"disable": all_actions_but(page, "TYPE"), "max_steps": 2}
        agent = Agent(page, model, data=DATA, on_event=events.append, **options)
        result = agent.run("Type my email address into the field")
    assert page.input_value("input") == DATA["email"], result.steps
    assert "tools" in json.loads(sent[-1]) and not leaked(DATA.values(), sent)
    assert not {"thinking", "notice"} & {event.type for event in events}


@on_both_servers
def test_thinking_arrives_as_events_and_stays_out_of_the_answer(show, server):
    events, preset = [], {"name": "Talk", "instructions": "Think briefly.", "page": False}
    with served(server, local_llama.SMOLLM3, [], small=False, think=True) as model:
        agent = Agent(show("<p>Hi"), model, preset=preset, on_event=events.append)
        result = agent.chat("What is 6 times 7?")
    thoughts = "".join(event.text for event in events if event.type == "thinking")
    assert len(thoughts) > 20 and "42" in result.answer and "think>" not in result.answer


def ask_for_colour(page, model, vision=True):
    choice = {"enum": ["red", "blue"]}
    schema = {"type": "object", "properties": {"colour": choice}, "required": ["colour"]}
    page.set_viewport_size({"width": 320, "height": 240})
    return Agent(page, model, vision=vision).run("Which colour is the picture?", schema=schema)


def test_a_picture_tells_the_model_what_the_text_does_not(show):
    sent = []
    with served("llama.cpp", local_llama.SMOLVLM, sent) as model:
        for colour in ("red", "blue"):
            page = show(f"<body bgcolor={colour}>bob@example.org")
            assert ask_for_colour(page, model).data == {"colour": colour}
    assert not leaked(["bob@example"], sent)


def test_ollama_takes_the_picture_in(show):
    """There this model names the first colour whatever it sees, so its tokens are counted."""
    page = show("<body bgcolor=blue>bob@example.org")
    with served("ollama", local_llama.SMOLVLM, []) as model:
        runs = [ask_for_colour(page, model, vision) for vision in (False, True)]
    assert [run.status for run in runs] == ["complete"] * 2
    assert runs[1].prompt_tokens > runs[0].prompt_tokens + 800
