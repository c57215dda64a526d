"""The user's tools, fetching, searching and scripts."""

import json
from typing import Literal

import pytest
from helpers import DATA, DONE, in_own_loop, leaked, refusal
from maskagent import Agent, AsyncGuard, Guard, MaskAgentError, Tool
from maskagent._opening import open_page
from mock_servers import Reply, model_server


@pytest.fixture
def look_up():
    def look_up(email: str, depth: Literal[1, 2] = 1):
        """Finds a customer, such as ann.keller@example.com."""
        look_up.calls.append(email)
        return {"email": email, "password": "Tr0ub4dor-3", "phone": "+44 20 7946 0958"}

    look_up.calls = []
    return look_up


def test_a_tool_is_called_natively(show, look_up):
    asked = []
    with model_server("anthropic") as server:
        model = server.model(
            Reply(tool="look_up", arguments={"email": "[EMAIL_1]"}), Reply("Found")
        )
        agent = Agent(
            show("<p>Hi"),
            model,
            data=DATA,
            tools=[look_up],
            confirm=lambda own: asked.append(own) or True,
        )
        assert agent.run("Go").answer == "Found"
    assert (asked[0].reason, asked[0].site, look_up.calls) == ("tool", "look_up", [DATA["email"]])
    assert server.chats[0]["tools"][-1]["input_schema"]["properties"]["depth"] == {"enum": [1, 2]}
    assert "such as [EMAIL_1]" in server.chats[0]["tools"][-1]["description"]
    assert not leaked([DATA["email"], "Tr0ub4dor"], server.sent)


def test_a_tools_failure_goes_to_the_model_masked(show, ollama, look_up):
    def broken():
        raise KeyError("bob@example.org")

    calls = [{"type": "TOOL", "name": name} for name in ("broken", "look_up", "missing")]
    result = Agent(show("<p>Hi"), ollama.model(*calls, DONE), tools=[broken, look_up]).run("Go")
    causes = ["KeyError: '[EMAIL_", 'lacks "email"', "no tool missing"]
    assert all(cause in step.result for cause, step in zip(causes, result.steps, strict=False))
    assert not leaked(["bob@example"], ollama.sent)


@pytest.mark.parametrize("returned", ["x zörblat".encode(), {"zörblat"}])
def test_a_result_that_is_not_json_hides_no_value(show, returned):
    guard = Guard(
        show("<p>Hi"), data={"username": "zörblat"}, tools=[Tool("list", "", lambda: returned)]
    )
    assert "[USERNAME_1]" in guard.act({"type": "TOOL", "name": "list"})


def test_a_released_address_is_not_logged(show, site, caplog):
    caplog.set_level("DEBUG")
    guard = Guard(show("<p>Hi"), data=DATA, enable=["FETCH"], approve=["into_url"])
    guard.act({"type": "FETCH", "url": "/?q=[PERSON_1.last]"})
    assert "/?q=Keller" in site.requests and "Keller" not in caplog.text


def test_an_async_tool(site):
    async def double(number: int):
        return 2 * number

    async def work():
        async with open_page(site.add("<p>Hi")) as page:
            call = {"type": "TOOL", "name": "double", "arguments": {"number": 21}}
            return await AsyncGuard(page, tools=[double]).act(call)

    assert in_own_loop(work()) == "42"


def test_fetch(show, site, other_site):
    site.add(
        "<h1 title='a > Qm7'>Staff</h1><script>Zx0</script>"
        "<table><td>PIN</td><td>4821</td></table><p><b>bob</b>@example.org &amp; co",
        "/staff",
    )
    site.add(lambda: (302, "/staff", b""), "/old")
    site.add(lambda: (302, other_site.url, b""), "/away")
    site.add(lambda: (200, "image/png", b"x"), "/picture")
    site.add(lambda: (200, "text/plain", b"x " * 3_000_000), "/huge")
    guard = Guard(show("<p>Hi"), data=DATA, enable=["FETCH"])
    assert guard.act({"type": "FETCH", "url": "/old"}) == "Staff\nPIN\t[PIN_1]\n[EMAIL_2] & co"
    causes = {
        "/away": "`allow`",
        other_site.url: "`allow`",
        "/?q=[EMAIL_1]": "into_url",
        "/picture": "not text",
        "/huge": "4 MB",
        "file:///etc/hosts": "only http",
    }
    for url, cause in causes.items():
        assert cause in refusal(guard, type="FETCH", url=url)
    assert other_site.requests == [] and not leaked([DATA["name"]], str(site.requests))


@pytest.mark.parametrize("engine", ["searxng", "brave"])
def test_search(show, other_site, engine):
    hit = {
        "title": "Bikes",
        "url": "https://bikes.example/",
        "content": "Mail <b>bob</b>@example.org",
    }
    reply, search = {"results": [hit]}, {"engine": engine, "url": other_site.url}
    if engine == "brave":
        hit["description"] = hit.pop("content")
        reply, search = (
            {"web": reply},
            search | {"url": f"{other_site.url}/search", "api_key": "key"},
        )
    other_site.add(lambda: (200, "application/json", json.dumps(reply).encode()), "/search")
    guard = Guard(show("<p>Hi"), data=DATA, search=search)
    found = guard.act({"type": "SEARCH", "query": "red & bikes"})
    assert found == 'results:\n- "Bikes" "https://bikes.example/" "Mail [EMAIL_2]"'
    assert "does not belong" in refusal(guard, type="SEARCH", query="[PERSON_1]")
    assert len(other_site.requests) == 1 and other_site.requests[0].endswith("q=red+%26+bikes")


def test_each_script_is_confirmed_and_its_result_masked(show):
    page, asked = show("<p>bob@example.org<script>const mine = 7</script>"), []
    assert "Only a person" in refusal(
        Guard(page, enable=["RUN_SCRIPT"]), type="RUN_SCRIPT", script="1"
    )
    with pytest.raises(MaskAgentError, match="cannot approve"):
        Guard(page, approve=["script"])
    guard = Guard(page, enable=["RUN_SCRIPT"], confirm=lambda own: asked.append(own) or "always")
    script = "[mine, document.body.innerText]"
    assert guard.act({"type": "RUN_SCRIPT", "script": script}) == '[7,"[EMAIL_1]"]'
    failure = refusal(guard, type="RUN_SCRIPT", script="throw Error(document.body.innerText)")
    assert "Error: [EMAIL_1]" in failure
    assert len(asked) == 2 and script in asked[0].question
