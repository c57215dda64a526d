import subprocess
import time
from pathlib import Path

import pytest
from helpers import DATA, DONE, leaked, ref
from maskagent import Agent, Guard, MaskAgentError, _cdp, _cdp_sync
from playwright.sync_api import Error as PlaywrightError


def click(guard, text):
    return guard.act({"type": "CLICK", "target": ref(guard.observe(), text)})


@pytest.fixture(scope="module")
def react_app():
    source = """import {createElement as h, useState} from 'react';
        import {createRoot} from 'react-dom/client';
        function App() {
          const [name, setName] = useState('old'), [size, setSize] = useState('S');
          return h('div', null,
            h('input', {name: 'name', value: name, onChange: e => setName(e.target.value)}),
            h('select', {value: size, onChange: e => setSize(e.target.value)},
              h('option', null, 'S'), h('option', null, 'L')),
            h('span', {onClick: () => setName('')}, 'Reset'),
            h('p', null, h('output', null, `${name}/${size}`)));
        }
        createRoot(document.getElementById('app')).render(h(App));"""
    command, root = ["npx", "esbuild", "--bundle", "--minify"], Path(__file__).parents[2]
    return subprocess.check_output(command, input=source.encode(), cwd=root)


def test_react_state_follows(show, site, react_app):
    site.add(lambda: (200, "text/javascript", react_app), "/app.js")
    page = show("<div id=app></div><script src=/app.js></script>")
    page.wait_for_selector("output")
    guard, states = Guard(page, data=DATA), []
    for kind, target, value in [
        ("TYPE", "input", ""),
        ("TYPE", "input", "[PERSON_1]"),
        ("SELECT", "select", "L"),
    ]:
        guard.act({"type": kind, "target": target, "value": value})
        states.append(page.inner_text("output"))
    click(guard, "Reset")
    assert [*states, page.inner_text("output")] == ["/S", "Ann Keller/S", "Ann Keller/L", "/L"]


def test_a_button_in_nested_shadow_roots(show):
    page = show("""<div id=a>Slotted</div><script>
        a.attachShadow({mode: 'open'}).innerHTML = '<slot></slot><p></p>';
        a.shadowRoot.lastChild.attachShadow({mode: 'open'}).innerHTML =
            '<button id=deep onclick="hits++">Deep</button>'; hits = 0</script>""")
    guard = Guard(page)
    assert guard.observe().text.endswith('Slotted\n<e1 button "Deep">')
    click(guard, "Deep")
    guard.act({"type": "CLICK", "target": "#deep"})
    assert page.evaluate("hits") == 2


def test_controls_in_frames_within_frames(show, site, other_site):
    inner = site.add(
        "<p style='height: 400px'></p><button onclick='real = event.isTrusted'>Go</button>"
    )
    outer = other_site.add(f"<input type=search><iframe src={inner}></iframe>")
    page = show(f"<p style='height: 900px'></p><iframe src={outer} width=500 height=300></iframe>")
    guard = Guard(page)
    guard.act({"type": "TYPE", "target": "input", "value": "bells"})
    click(guard, "Go")
    assert page.frames[1].input_value("input") == "bells" and page.frames[2].evaluate("real")


def test_what_only_a_listener_makes_clickable(show):
    page = show("""<span id=a>Archive</span> <i id=b class=trash style="padding: 9px"></i>
        <span>Plain</span><script>hits = [];
        for (const e of [a, b, document.body]) e.addEventListener('click', () => hits.push(e.id))
        </script>""")
    guard = Guard(page, approve=["deletion"])
    assert guard.observe().text.endswith('<e1 clickable "Archive"> <e2 clickable "trash"> Plain')
    click(guard, "Archive")
    click(guard, "trash")
    assert page.evaluate("hits") == ["a", "", "b", ""]


def test_widgets_dialogs_and_panes(show):
    page = show("""<div role=dialog aria-label=Options><div role=switch aria-checked=true>Dark</div>
        <div contenteditable aria-label=Comment>Old <b>text</b></div></div>
        <div id=pane style="height: 60px; overflow: auto"><p style="height: 500px">Long</div>""")
    guard = Guard(page)
    guard.act({"type": "TYPE", "target": "[contenteditable]", "value": "New"})
    guard.act({"type": "SCROLL", "target": "#pane", "direction": "bottom"})
    assert guard.observe().text.splitlines()[2:] == [
        '<dialog "Options">',
        '<e1 switch "Dark" on>',
        '<e2 textbox "Comment" value="New">',
        "</dialog>",
        "<e3 scrollable more-above>",
        "Long",
    ]


def test_invisible_text_is_left_out(show):
    styles = [
        "display:none",
        "visibility:hidden",
        "opacity:0",
        "font-size:0",
        "color:transparent",
        "position:absolute;left:-9999px",
        "width:1px;height:1px;overflow:hidden",
    ]
    hidden = "".join(f"<p style='{style}'>secret</p>" for style in styles)
    page = show(
        f"{hidden}<details><summary>More</summary>secret</details><input type=hidden value=secret>"
    )
    assert Guard(page).observe().text.splitlines()[2:] == ['<e1 button "More" collapsed>']


@pytest.mark.both_browsers
def test_acting_waits_for_a_slow_reply_and_for_a_slow_page(show, site):
    site.add(lambda: (time.sleep(0.5), (200, "text/html", b"<a href=/next>Loaded</a>"))[1], "/slow")
    site.add(lambda: (time.sleep(0.5), (200, "text/html", b"Arrived"))[1], "/next")
    guard = Guard(
        show("""<button
        onclick="fetch('/slow').then(r => r.text()).then(t => document.body.innerHTML = t)">Go""")
    )
    click(guard, "Go")
    click(guard, "Loaded")
    assert "Arrived" in guard.observe().text


@pytest.mark.parametrize(
    "markup",
    [
        "<a href=/new target=_blank>Open</a>",
        "<form action=/new target=_blank><button>Open</button></form>",
        "<button onclick=\"window.open('/new', '', 'noopener')\">Open</button>",
    ],
)
def test_a_new_tab_opens_in_this_one(show, site, markup):
    site.add("<p>The new page", "/new")
    guard = Guard(page := show(markup))
    click(guard, "Open")
    assert "The new page" in guard.observe().text and page.context.pages == [page]


def long_table(rows):
    cells = "".join(f"<tr><td>row {n}<td>user{n}@example.com" for n in range(rows))
    return f"<table><tr><th>Row<th>Contact{cells}</table>"


def test_the_view_keeps_what_is_near_and_says_what_is_not(show):
    page = show(long_table(3000))
    page.evaluate("document.querySelectorAll('tr')[1500].scrollIntoView()")
    text = Guard(page, budget=2000).observe().text
    assert len(text) <= 2000 and "Row | Contact\n" in text and "row 1510 | [EMAIL_" in text
    assert "above is left out" in text and "below is left out" in text and "row 1000 " not in text
    whole = Guard(page, budget=None).observe().text
    assert "row 2999 |" in whole and "left out" not in whole


def test_no_budget_cuts_a_value_in_two(show):
    values = " ".join(f"card 4000 0566 5566 5556 of zorblat{n}@example.com" for n in range(60))
    page = show(f"<button title='{values}'>+</button><p>{values}")
    for budget in range(1000, 1400, 37):
        assert not leaked(["zorblat", "0566", "example"], Guard(page, budget=budget).observe().text)


@pytest.mark.parametrize(
    ("script", "limit"),
    [
        (
            "for (let i = 0, at = p; i < 450; i++) at.append((at = document.createElement('b')))",
            "depth",
        ),
        (
            "document.body.insertAdjacentHTML('beforeend', '<i hidden></i>'.repeat(210000))",
            "elements",
        ),
        (
            "p.textContent = 'word '.repeat(798858) + 'zorblat@example.com'",
            "text",
        ),
    ],
)
@pytest.mark.both_browsers
def test_a_page_past_a_limit_says_so(show, script, limit):
    page = show("<p>" + "Start of the page. " * 300 + "<p id=p>")
    page.evaluate(f"() => {{ {script} }}")
    view = Guard(page).observe(screenshot=True)
    assert "Start of the page" in view.text and f"past the limit on {limit}" in view.text
    assert view.screenshot is None and "screenshot is withheld" in view.text
    assert "zorblat" not in Guard(page, budget=None).observe().text


def test_a_page_that_never_stops_changing(show):
    guard = Guard(
        show("<button>Go</button><p id=p><script>setInterval(() => p.append('x'), 1)</script>")
    )
    assert click(guard, "Go").startswith('clicked e1 "Go"')
    view = guard.observe(screenshot=True)
    assert view.screenshot is None and "withheld: the page kept changing" in view.text


def test_a_frozen_page_times_out(show, monkeypatch):
    monkeypatch.setattr(_cdp, "PAGE_TIMEOUT", 1)
    guard = Guard(
        show("<button onclick='for (t = Date.now(); Date.now() - t < 3000;);'>Go</button>")
    )
    with pytest.raises(MaskAgentError, match="may be frozen") as caught:
        click(guard, "Go")
    assert caught.value.kind == "timeout"


def test_a_drivers_error_is_masked(show, ollama, monkeypatch):
    page, send = show("<input type=password>"), _cdp_sync.SyncCdp._send

    def failing(self, effect):
        if "Tr0ub4dor" in str(effect):
            raise PlaywrightError(f"Timed out: {effect['params']['arguments']}")
        return send(self, effect)

    monkeypatch.setattr(_cdp_sync.SyncCdp, "_send", failing)
    model = ollama.model({"type": "TYPE", "target": "input", "value": "[PASSWORD_1]"}, DONE)
    result = Agent(page, model, data={"password": "Tr0ub4dor&3"}).run("Log in")
    assert "Timed out" in result.steps[0].result and "[PASSWORD_1]" in result.steps[0].result
    assert not leaked(["Tr0ub4dor"], ollama.sent)


def test_generated_text_is_read(show):
    page = show("""<style>@media screen { .price > ::after { content: " euros" } }
        b::before { content: "\\f101" }</style><p class=price><b>12</b></p><p><b>13</b>""")
    assert Guard(page).observe().text.endswith("12 euros\n13")


def test_looking_for_listeners_lets_no_page_object_into_the_isolated_world(show):
    page = show("""<div><label>Size <select><option>S<option>M</select></label><span>More</span>
        </div><script>
        for (const name of ["body", "div", "span"])
            document.querySelector(name).addEventListener("click", () => {});
        HTMLElement.prototype.getBoundingClientRect = () => new DOMRect();
        </script>""")
    page.request_gc()
    view = Guard(page).observe().text
    assert 'select "Size" value="S" options: "S" "M"' in view and 'clickable "More"' in view
