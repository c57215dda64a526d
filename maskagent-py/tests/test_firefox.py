"""The commands with `--browser firefox`. The suites marked `both_browsers` have the rest."""

import pytest
from helpers import CONTACT_STEPS, DATA, DATA_FLAGS, FORM, cli, leaked, ref
from leak_suite import STYLE, read_pixels
from mcp_client import connect

FIREFOX = ("--browser", "firefox")


def test_run_fills_the_form_and_its_recording_is_replayed(site, ollama, tmp_path):
    ollama.model(*CONTACT_STEPS)
    where, record = ["--url", site.add(FORM), *FIREFOX, *DATA_FLAGS], tmp_path / "run.json"
    done = cli("run", "Fill it", *where, "--base-url", ollama.url, "--record", record)
    assert done.returncode == 0, done.stderr
    assert site.posted == DATA and not leaked(DATA.values(), ollama.sent)
    site.posted.clear()
    assert cli("replay", record, *where).returncode == 0 and site.posted == DATA


def test_view_with_a_profile_that_lasts(site, tmp_path):
    count = "document.write('Visit ' + (localStorage.visits = +(localStorage.visits ?? 0) + 1))"
    url = site.add(f"{STYLE}<p>Write to zorblat@example.com today</p><script>{count}</script>")
    flags = [*FIREFOX, "--profile", tmp_path / "profile", "--screenshot", tmp_path / "a.png"]
    first, second = (cli("view", url, *flags).stdout.decode() for _ in range(2))
    assert "Write to [EMAIL_1] today\nVisit 1" in first and "Visit 2" in second
    seen = read_pixels((tmp_path / "a.png").read_bytes())
    assert "today" in seen and not leaked(["zorblat"], seen)


def test_the_mcp_server(site):
    with connect(*FIREFOX, *DATA_FLAGS, "--allow", site.url) as client:
        view = client.call("navigate", url=site.add(FORM)).content[0].text
        client.call("type", target=ref(view, '"Email'), value="[EMAIL_1]")
        assert 'value="[EMAIL_1]"' in client.call("observe").content[0].text


@pytest.mark.parametrize(
    ("flags", "environment", "cause"),
    [
        (["--cdp", "localhost:9222"], {}, "Firefox takes no --cdp"),
        (["--proxy", "http://ann:secret@localhost:1"], {}, "without a user name"),
        ([], {"MASKAGENT_FIREFOX": "/none/firefox"}, "Firefox was not found"),
    ],
)
def test_what_cannot_work_is_refused(flags, environment, cause):
    done = cli("view", "about:blank", *FIREFOX, *flags, **environment)
    assert done.returncode != 0 and cause in done.stderr.decode().splitlines()[-1]
