"""A detector of the user's own sees each text, and nothing is sent if it fails."""

import json
import pickle
from pathlib import Path

import pytest
from drug_detector import drugs
from helpers import DONE, cli, failure_line, leaked
from maskagent import Agent, Finding, Guard, MaskAgentError, Redactor

HERE = str(Path(__file__).parent)


def failure_of(call, *arguments):
    with pytest.raises(MaskAgentError) as failure:
        call(*arguments)
    assert failure.value.kind == "detector"
    return failure.value.message


def test_its_findings_are_masked_beside_the_built_in_ones():
    redactor = Redactor(detector=drugs)
    text = "😀 zolpidem for ann@example.com"
    assert redactor.mask(text) == "😀 [DRUG_1] for [EMAIL_1]"
    assert redactor.restore("[DRUG_1]") == "zolpidem"
    assert redactor.redact(text) == "😀 [DRUG] for [EMAIL]"
    assert [found.kind for found in redactor.detect(text)] == ["DRUG", "EMAIL"]


def test_it_sees_the_texts_of_documents():
    redactor = Redactor(detector=drugs)
    assert redactor.mask_json({"notes": ["on zolpidem"]}) == {"notes": ["on [DRUG_1]"]}
    html = Redactor(detector=drugs).mask_html("<p title='zolpidem'>Take <b>zolpidem</b></p>")
    assert "zolpidem" not in html and "Take" in html


@pytest.mark.parametrize("method", ["mask", "redact", "detect", "mask_json", "mask_html"])
def test_its_failure_is_an_error_that_quotes_no_text(method):
    redactor = Redactor(detector=drugs)
    message = failure_of(getattr(redactor, method), '"Some poison for Ann"')
    assert "KeyError" in message and "poison" not in message
    assert redactor.mask("zolpidem") == "[DRUG_1]"


@pytest.mark.parametrize(
    "answer",
    [None, ["DRUG"], [Finding("DRUG", 2, 99)], [Finding("DRUG", 3, 3)], [Finding("a b", 0, 2)]],
)
def test_a_wrong_answer_is_a_failure(answer):
    failure_of(Redactor(detector=lambda text: answer).mask, "Some text")


def test_ctrl_c_in_a_detector_stays_an_interrupt():
    def interrupted(text):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Redactor(detector=interrupted).mask("Some text")


def test_a_detector_that_uses_its_own_redactor_fails_and_does_not_hang():
    redactor = Redactor(detector=lambda text: redactor.detect(text))
    failure_of(redactor.mask, "Some text")


def test_it_goes_into_a_pickle():
    assert pickle.loads(pickle.dumps(Redactor(detector=drugs))).mask("zolpidem") == "[DRUG_1]"


def test_an_agent_sends_none_of_its_findings(show, ollama):
    page = show("<title>zolpidem</title><p>On zolpidem <input type=search value=zolpidem>")
    model = ollama.model({"type": "DONE", "answer": "[DRUG_1]"})
    assert Agent(page, model=model, detector=drugs).run("Find zolpidem").answer == "zolpidem"
    assert not leaked(["zolpidem"], ollama.sent)


def test_nothing_is_sent_if_it_fails(show, ollama):
    page = show("<p>Some poison</p>")
    result = Agent(page, model=ollama.model(DONE), detector=drugs).run("Read it")
    assert result.error.kind == "detector" and not ollama.chats
    failure_of(Guard(page, detector=drugs).observe)
    failure_of(Guard(page, redactor=Redactor(detector=drugs)).observe)


@pytest.mark.parametrize(
    ("form", "text"),
    [("text", "On {}\n"), ("csv", "note,n\nOn {},1\n"), ("json", json.dumps(["On {}"]))],
)
def test_the_command_loads_it_by_name(form, text):
    def redact(word):
        flags = ["--format", form, "--detector", "drug_detector:drugs"]
        return cli("redact", *flags, input=text.format(word).encode(), PYTHONPATH=HERE)

    assert redact("zolpidem").stdout.decode() == text.format("[DRUG]")
    failed = redact("poison")
    assert "your detector failed" in failure_line(failed) and b"poison" not in failed.stdout


def test_the_command_names_a_module_that_is_missing():
    assert b"no_such_module" in cli("redact", "--detector", "no_such_module:find").stderr


def test_run_and_view_take_it_too(site, ollama):
    url, flags = site.add("<p>On zolpidem</p>"), ["--detector", "drug_detector:drugs"]
    assert b"On [DRUG_1]" in cli("view", url, *flags, PYTHONPATH=HERE).stdout
    ollama.model(DONE)
    cli("run", "Read it", "--url", url, "--base-url", ollama.url, *flags, PYTHONPATH=HERE)
    assert "On [DRUG_1]" in ollama.prompts[0]
