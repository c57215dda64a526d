"""A vault outside one process, and one that serves a redactor and a guard."""

import pickle
import re

import pytest
from helpers import FORM, ref, refusal
from maskagent import Guard, MaskAgentError, Redactor, generate_key
from mcp_client import connect


def test_a_loaded_redactor_goes_on_with_its_values_and_options():
    redactor, key = Redactor(terms=["Falcon"], region="US"), generate_key()
    text = "Falcon: jos\udce9@example.com"
    masked = redactor.mask(text)
    loaded = Redactor.load(redactor.save(key), key, keep=["help@example.com"])
    assert (loaded.mask(text), loaded.restore(masked)) == (masked, text)
    assert loaded.mask("help@example.com, b@example.com") == "help@example.com, [EMAIL_2]"
    assert loaded.unknown_placeholders("[EMAIL_2] [EMAIL_3]") == ["[EMAIL_3]"]
    with pytest.raises(MaskAgentError, match=r"\[EMAIL_3\] was never issued"):
        loaded.restore("[EMAIL_3]", strict=True)
    with pytest.raises(MaskAgentError, match="the key is wrong"):
        Redactor.load(redactor.save(bytes(32)), key)


def test_values_are_pickled_only_under_a_key(monkeypatch):
    monkeypatch.delenv("MASKAGENT_VAULT_KEY", raising=False)
    redactor = pickle.loads(pickle.dumps(Redactor(terms=["Falcon"])))
    assert redactor.mask("Falcon, ann@example.com") == "[TERM_1], [EMAIL_1]"
    with pytest.raises(MaskAgentError, match="MASKAGENT_VAULT_KEY"):
        pickle.dumps(redactor)
    monkeypatch.setenv("MASKAGENT_VAULT_KEY", generate_key())
    pickled = pickle.dumps(redactor)
    assert (
        b"example" not in pickled
        and pickle.loads(pickled).restore("[EMAIL_1]") == "ann@example.com"
    )


def test_one_vault_serves_a_redactor_and_guards(show, site):
    redactor = Redactor(terms=["Falcon"])
    assert redactor.mask("bob@example.com") == "[EMAIL_1]"
    page = show(f"<p>Falcon: bob@example.com, eve@example.com</p>{FORM}")
    guard = Guard(page, redactor=redactor, data={"email": "ann@example.com"})
    assert "[TERM_1]: [EMAIL_1], [EMAIL_3]" in guard.observe().text
    assert (
        redactor.mask("eve@example.com ann@example.com zoe@example.com")
        == "[EMAIL_3] [EMAIL_2] [EMAIL_4]"
    )
    assert "other_site" in refusal(guard, type="TYPE", target="#email-input", value="[EMAIL_4]")

    def confirm(_):
        with pytest.raises(MaskAgentError, match="in the middle of a call"):
            redactor.mask("new@example.com")
        return True

    second = Guard(page, redactor=redactor, confirm=confirm)
    second.act({"type": "TYPE", "target": "#email-input", "value": "[EMAIL_4]"})
    assert page.input_value("#email-input") == "zoe@example.com"
    with pytest.raises(MaskAgentError, match="give the detection options to the redactor"):
        Guard(page, redactor=redactor, region="DE")
    with pytest.raises(MaskAgentError, match="another vault"):
        Guard(page, redactor=Redactor(), saved=guard.save())


@pytest.mark.parametrize("is_kept", [False, True])
def test_a_placeholder_from_before_a_restart_never_means_someone_else(
    site, tmp_path, monkeypatch, is_kept
):
    monkeypatch.setenv("MASKAGENT_VAULT_KEY", generate_key())
    flags = ["--vault", tmp_path / "vault"] if is_kept else []
    with connect(*flags) as client:
        view = client.text("navigate", url=site.add("<p>bob@example.com"))
        [old] = re.findall(r"\[EMAIL_\d+\]", view)
    with connect(*flags) as client:
        view = client.text("navigate", url=site.add(f"<p>eve@example.com</p>{FORM}"))
        result = client.call("type", target=ref(view, "Email"), value=old)
        if is_kept:
            client.text("fill", fields={"#name-input": "A", "#phone-input": "1"})
            client.text("click", target="#submit-button")
            assert site.posted["email"] == "bob@example.com"
        else:
            assert result.is_error and "never issued" in result.content[0].text
