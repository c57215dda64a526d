"""The mouse, keys, waiting, dialogs, files, the history and tabs."""

import time

import pytest
from helpers import DATA, DONE, in_own_loop, leaked, ref, refusal
from maskagent import Agent, AsyncGuard, Guard, MaskAgentError
from maskagent._opening import open_page

pytestmark = pytest.mark.both_browsers

ASKS = """<button
    onclick="out.textContent = confirm('Mail bob@example.org?') + ' ' + prompt('Your email')">
    Go</button><p id=out>"""


def act(guard, kind, target=None, **rest):
    return guard.act({"type": kind, **({"target": target} if target else {}), **rest})


def test_hover_clear_and_check(show):
    page = show("""<style>a {display: none} div:hover a {display: inline}</style>
        <div>Menu <a href=#>Hidden</a></div><input value=old><input type=checkbox id=box>""")
    guard = Guard(page)
    act(guard, "HOVER", "div")
    assert 'link "Hidden"' in guard.observe().text
    act(guard, "CLEAR", "input:not([type])")
    for checked in (True, True, False):
        act(guard, "CHECK", "#box", checked=checked)
        assert page.is_checked("#box") == checked
    assert page.input_value("input") == ""
    assert "not a checkbox" in refusal(guard, type="CHECK", target="input:not([type])")


def test_an_element_that_moves_under_the_mouse_is_still_clicked(show):
    page = show(
        """<button onmouseover="style.marginLeft = '200px'" onclick="self.hit = 1">Go</button>"""
    )
    act(Guard(page), "CLICK", "button")
    assert page.evaluate("self.hit") == 1


def test_keys(show, site):
    page = show("""<form method=post><input name=q><input type=range name=r max=9 value=0>
        <button>Find</button></form>""")
    guard = Guard(page)
    act(guard, "TYPE", "[name=q]", value="bikes")
    act(guard, "PRESS", keys="Tab ArrowRight right shift+Tab Enter")
    assert site.posted == {"q": "bikes", "r": "2"}


@pytest.mark.parametrize(
    "keys", ["Backspace", "Home Delete", "x", "Space", "Control+c", "Meta+V", "Ctrl+z"]
)
def test_keys_can_neither_cut_a_value_nor_copy_it(show, other_site, keys):
    frame = other_site.add("<input type=search value=ann.keller@example.com>")
    page = show(f"<iframe src={frame}></iframe>")
    guard = Guard(page, data=DATA)
    act(guard, "CLICK", "input")
    assert "TYPE" in refusal(guard, type="PRESS", keys=keys)
    assert page.frames[1].input_value("input") == DATA["email"]


@pytest.mark.parametrize(
    "field",
    [
        "<input id=f type=number aria-label=Quantity>",
        "<input id=f type=range max=3000>",
        "<select id=f name=birth_year><option>1989<option>1990<option>1991</select>",
    ],
)
def test_keys_cannot_step_from_a_hidden_value(show, field):
    guard = Guard(show(field), data={"birthday": "1990-12-25"}, approve=["other_field"])
    act(guard, "TYPE", "#f", value="[DOB_1.year]")
    assert "TYPE" in refusal(guard, type="PRESS", target="#f", keys="ArrowUp")


def test_what_the_model_wrote_comes_back_unchanged(show):
    guard = Guard(
        show("<textarea></textarea><input type=search>"),
        data=DATA | {"birthday": "1990-12-25"},
        approve=["other_field"],
        max_tabs=2,
    )
    act(guard, "NAVIGATE", url="#Keller,Miller")
    act(guard, "FILL", fields={"textarea": "Keller Miller", "input": "[DOB_1.year]"})
    act(guard, "PRESS", "textarea", keys="Enter")
    act(guard, "OPEN_TAB", url="/other")
    seen = act(guard, "LIST_TABS") + refusal(
        guard, type="NAVIGATE", url="https://keller-miller.example"
    )
    act(guard, "SWITCH_TAB", tab=1)
    view = guard.observe().text
    assert "[PERSON" not in seen + view and 'value="Keller Miller"' in view
    assert not leaked(["1990"], view)


def test_a_line_break_cannot_split_a_value(show):
    page = show("<textarea>ann.keller@example.com</textarea>")
    act(Guard(page), "PRESS", "textarea", keys="Home ArrowRight Enter")
    assert page.input_value("textarea") == "ann.keller@example.com\n"


@pytest.mark.parametrize(("target", "keys"), [("input", "Enter"), ("button", "Space")])
def test_a_key_that_pays_is_confirmed_like_a_click(show, site, target, keys):
    guard = Guard(show("<form method=post><input name=a value=1><button>Pay now</button></form>"))
    assert "payment" in refusal(guard, type="PRESS", target=target, keys=keys)
    assert site.posted == {}


@pytest.mark.parametrize(
    "html",
    [
        """<div id=a draggable=true
            ondragstart="event.dataTransfer.setData('text', 'A')">A</div><br>
        <div id=b ondragover="return false"
            ondrop="self.got = event.dataTransfer.getData('text')">B</div>""",
        """<div id=a onmousedown="self.held = 'A'">A</div><br>
        <div id=b onmousemove="self.moved = event.buttons"
            onmouseup="self.got = moved && held">B</div>""",
    ],
)
def test_drag(show, html):
    page = show(html)
    act(Guard(page), "DRAG", "#a", to="#b")
    assert page.evaluate("self.got") == "A"


def test_a_drag_is_a_release(show, other_site):
    frame = other_site.add("<p id=zone>Drop here")
    page = show(
        f"""<a href=mailto:bob@example.org>Mail</a>
        <div><textarea style='width: 99%'></textarea></div><iframe src={frame}></iframe>"""
    )
    guard = Guard(page)
    for field in ("textarea", "div"):
        assert "text field" in refusal(guard, type="DRAG", target="a", to=field)
    assert "does not belong" in refusal(guard, type="DRAG", target="a", to="#zone")
    assert page.input_value("textarea") == ""


def test_a_drag_that_is_a_click_is_confirmed_like_one(show):
    assert "payment" in refusal(
        Guard(show("<button>Pay now</button>")), type="DRAG", target="e1", to="e1"
    )


def test_a_dialog_that_opens_between_steps(show, ollama):
    page = show(
        "<button onclick=\"setTimeout(() => out.textContent = confirm('Stay?'), 700)\">"
        "Go</button><p id=out>"
    )
    later = lambda _: time.sleep(1.5) or {"type": "SCROLL", "target": "down"}  # noqa: E731
    model = ollama.model(
        {"type": "CLICK", "target": "button"}, later, {"type": "DIALOG", "accept": True}, DONE
    )
    assert Agent(page, model).run("Go").status == "complete"
    assert page.inner_text("#out") == "true"


def test_waiting_sees_only_the_masked_page(show):
    page = show("<p id=out>Loading</p>")
    page.evaluate("setTimeout(() => out.innerHTML = '<b>Sent to bob@example.org</b>', 600)")
    guard = Guard(page)
    assert (
        act(guard, "WAIT", text="sent to [EMAIL_1]") == 'it is there; new text: "Sent to [EMAIL_1]"'
    )
    assert act(guard, "WAIT", "b").startswith("it is there")
    assert act(guard, "WAIT", text="Loading", gone=True).startswith("it is gone")
    right, wrong = (
        refusal(guard, type="WAIT", text=guess, seconds=0) for guess in ("bob@", "eve@")
    )
    assert right == wrong


def test_dialogs_wait_for_their_answer(show):
    page = show(ASKS)
    guard = Guard(page, data=DATA)
    assert 'its dialog "Mail [EMAIL_2]?"' in act(guard, "CLICK", "button")
    assert 'dialog: "Mail [EMAIL_2]?"' in guard.observe().text
    assert "answer it with DIALOG" in refusal(guard, type="SCROLL", target="down")
    assert '"Your email"' in act(guard, "DIALOG", accept=True)
    act(guard, "DIALOG", accept=True, text="[EMAIL_1]")
    assert page.inner_text("#out") == "true ann.keller@example.com"
    assert "no browser dialog" in refusal(guard, type="DIALOG", accept=False)


def test_dialogs_in_the_async_twin(site):
    async def work():
        async with open_page(site.add(ASKS)) as page:
            guard = AsyncGuard(page)
            await guard.act({"type": "CLICK", "target": "button"})
            await guard.act({"type": "DIALOG", "accept": False})
            await guard.act({"type": "DIALOG", "accept": True, "text": "x"})
            return await page.inner_text("#out")

    assert in_own_loop(work()) == "false x"


def test_a_dialog_is_under_the_release_rule(show):
    page = show("""<button id=a onclick="prompt('Say something')">A</button>
        <button id=b onclick="confirm('Do you really want to delete all of your photos?')">
        B</button>""")
    guard = Guard(page, data={"password": "correct horse"})
    act(guard, "CLICK", "#a")
    assert "other_field" in refusal(guard, type="DIALOG", accept=True, text="[PASSWORD_1]")
    act(guard, "DIALOG", accept=False)
    act(guard, "CLICK", "#b")
    assert "deletion" in refusal(guard, type="DIALOG", accept=True)
    guard.close()
    assert page.evaluate("1 + 1") == 2


@pytest.mark.chromium_only
def test_a_run_leaves_no_dialog_open_and_the_users_own_handler_still_works(show, ollama):
    page = show(ASKS)
    Agent(page, ollama.model({"type": "CLICK", "target": "button"}), max_steps=1).run("Go")
    assert page.inner_text("#out") == "false null"
    page.on("dialog", lambda dialog: dialog.accept("mine"))
    guard = Guard(page)
    act(guard, "CLICK", "button")
    assert "true mine" in guard.observe().text


def test_upload(show, other_site, tmp_path):
    (path := tmp_path / "zorblat_cv.txt").write_text("my life")
    page = show(f"""<div><button>Attach</button><input type=file hidden
        onchange="out.textContent = files[0].name"></div><p id=out></p>
        <iframe src={other_site.add("<input type=file id=theirs>")}></iframe>""")
    guard = Guard(page, files={"cv": path})
    assert "cv: a file" in guard.describe_data()
    act(guard, "UPLOAD", "button", file="cv")
    assert page.evaluate("document.querySelector('input').files[0].text()") == "my life"
    assert "[FILE_1]" in guard.observe().text and "zorblat" not in guard.observe().text
    assert "own files" in refusal(guard, type="UPLOAD", target="button", file=str(path))
    assert "`allow`" in refusal(guard, type="UPLOAD", target="#theirs", file="cv")
    with pytest.raises(MaskAgentError, match="'cv' is not a file"):
        Guard(page, files={"cv": tmp_path / "none"})


def test_a_date_is_typed_as_a_person_would_and_comes_back_unchanged(show):
    page = show("<input type=date id=d><input type=time id=t>")
    guard = Guard(page, data={"birthday": "1990-12-25"})
    act(guard, "FILL", fields={"#d": "12/25/1990", "#t": "3:05 PM"})
    assert (page.input_value("#d"), page.input_value("#t")) == ("1990-12-25", "15:05")
    assert 'value="12/25/1990"' in guard.observe().text


def test_back_forward_and_reload(show, site):
    page = show("<form method=post action=/sent><input name=a value=1><button>Go</button></form>")
    guard, first = Guard(page), page.url
    assert "no page" in refusal(guard, type="BACK")
    act(guard, "CLICK", "button")
    site.posted.clear()
    act(guard, "RELOAD")
    assert site.requests.count("/sent") == 2 and site.posted == {}
    act(guard, "BACK")
    assert page.url == first
    act(guard, "FORWARD")
    assert page.url.endswith("/sent")


def test_tabs(show, site):
    second = site.add(
        "<title>Bob bob@example.org</title><button onclick=self.close()>Shut</button>"
    )
    page = show(f"<a href={second} target=_blank>More</a>")
    page.context.new_page().goto(site.add("<title>Private</title>"))
    assert "max_tabs" in refusal(Guard(page), type="LIST_TABS")
    guard = Guard(page, max_tabs=3)
    link = ref(guard.observe(), "More")
    assert "opened tab 2" in act(guard, "CLICK", link)
    assert guard.page.url == second and "Shut" in guard.observe().text
    assert "opened tab 3" in act(guard, "OPEN_TAB", url="/third")
    assert "at most 3 tabs" in refusal(guard, type="OPEN_TAB", url="/fourth")
    tabs = act(guard, "LIST_TABS")
    assert "[EMAIL_1]" in tabs and "3 (shown)" in tabs and "Private" not in tabs
    assert "tab 2 is shown" in act(guard, "CLOSE_TAB", tab=3)
    assert "stay open" in refusal(guard, type="CLOSE_TAB", tab=1)
    act(guard, "SWITCH_TAB", tab=1)
    assert guard.page == page and ref(guard.observe(), "More") == link
    act(guard, "SWITCH_TAB", tab=2)
    act(guard, "CLICK", "button")
    assert "More" in guard.observe().text and len(page.context.pages) == 2


def test_tabs_in_the_async_twin(site):
    async def work():
        async with open_page(site.add("<p>One")) as page:
            guard = AsyncGuard(page, max_tabs=2)
            await guard.act({"type": "OPEN_TAB", "url": site.add("<p>Two")})
            two = (await guard.observe()).text
            await guard.act({"type": "CLOSE_TAB", "tab": 2})
            return two, (await guard.observe()).text

    two, one = in_own_loop(work())
    assert two.endswith("Two") and one.endswith("One")


def test_a_new_tabs_address_is_under_the_release_rule(show, other_site):
    guard = Guard(show("<p>Hi"), data=DATA, max_tabs=2)
    assert "`allow`" in refusal(guard, type="OPEN_TAB", url=other_site.url)
    assert "into_url" in refusal(guard, type="OPEN_TAB", url="/?q=[EMAIL_1]")
    assert other_site.requests == []


def test_any_action_can_be_switched_off(show, ollama):
    page = show("<button>Go</button>")
    everything = [tool["name"] for tool in Guard(page).tools() if tool["name"] != "done"]
    agent = Agent(page, ollama.model(DONE), disable=[*everything, "keep_notes"])
    agent.run("Go")
    assert [own["properties"]["type"] for own in ollama.chats[0]["format"]["anyOf"]] == [
        {"const": "DONE"}
    ]
    assert "CLICK is switched off" in refusal(agent, type="CLICK", target="e1")
    with pytest.raises(MaskAgentError, match='no action "CLIKC"'):
        Guard(page, disable=["CLIKC"])


@pytest.mark.chromium_only
def test_typing_again_and_again_leaves_no_listeners_behind(show):
    page = show("<input id=a value=x><input id=b value=x>")
    with Guard(page) as guard:
        for target in ("#a", "#b") * 4:
            guard.act({"type": "TYPE", "target": target, "value": "x"})
    session = page.context.new_cdp_session(page)
    document = session.send("Runtime.evaluate", {"expression": "document"})["result"]["objectId"]
    found = session.send(
        "DOMDebugger.getEventListeners", {"objectId": document, "pierce": True, "depth": -1}
    )
    assert [own["type"] for own in found["listeners"]].count("change") <= 1


@pytest.mark.parametrize("role", ["tab", "menuitem", "option"])
def test_a_click_reaches_the_link_that_a_control_only_wraps(show, role):
    page = show(f"""<ul><li role={role} style='padding: 4px; width: fit-content'>
        <a href=# onclick='self.reached = true'>Prices</a></ul>""")
    guard = Guard(page)
    guard.act({"type": "CLICK", "target": ref(guard.observe(), "Prices")})
    assert page.evaluate("self.reached")


def test_a_dialog_in_another_tab_does_not_stop_this_one(show, site):
    asks = "<script>new BroadcastChannel('c').onmessage = () => confirm('Stay?')</script>"
    guard = Guard(show(asks), max_tabs=2)
    act(guard, "OPEN_TAB", url=site.add("<button onclick='self.hit = 1'>Go</button>"))
    guard.page.evaluate("new BroadcastChannel('c').postMessage(1)")
    act(guard, "WAIT", seconds=1)
    act(guard, "CLICK", "button")
    assert guard.page.evaluate("self.hit") == 1


def test_reload_loads_an_address_with_a_fragment_anew(show, site):
    guard = Guard(page := show("<a href=#part>Part</a>"))
    act(guard, "CLICK", "a")
    act(guard, "RELOAD")
    assert site.requests.count("/page0") == 2 and page.url.endswith("#part")
