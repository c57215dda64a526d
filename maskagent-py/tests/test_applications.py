"""Pages as applications build them: drawn again on each change, of `div`s, with layers on top."""

import pytest
from helpers import DATA, leaked, ref, refusal
from maskagent import Guard
from mcp_client import connect

ROWS = """<div id=list></div><script>
    rows = ['Rent', 'Water', 'Power']; picked = [];
    draw = () => list.innerHTML = rows.map(name => `<div style="display: flex">
        <span style="width: 99px">${name}</span><span>monthly</span>
        <button onclick="picked.push('${name}'); draw()">Pick</button></div>`).join('');
    draw()</script>"""


def lines(page):
    return Guard(page).observe().text.splitlines()[2:]


def click(target):
    return {"type": "CLICK", "target": target}


def test_a_ref_follows_its_row_and_never_a_neighbour(show):
    guard = Guard(page := show(ROWS))
    assert 'Water | monthly <e2 button "Pick">' in guard.observe().text
    page.evaluate("rows = ['Gas', 'Power', 'Water']; draw()")
    guard.act(click("e2"))
    guard.act(click("e3"))
    assert "e1" in refusal(guard, **click("e1"))
    assert page.evaluate("picked") == ["Water", "Power"]


def test_a_ref_among_twins_goes_stale_when_one_of_them_leaves(show):
    guard = Guard(page := show(ROWS.replace("'Water', 'Power'", "'Rent', 'Rent'")))
    guard.observe()
    page.evaluate("rows.pop(); draw()")
    refusal(guard, **click("e2"))
    assert page.evaluate("picked") == []


def test_an_overlay_comes_first_and_hides_what_it_covers(show):
    page = show("""<p>Behind<button>Under</button></p>
        <div style="position: fixed; inset: 0; background: #0008">
        <div style="margin: 99px; background: white">
        <h2>Rename</h2><button>Save</button></div></div>""")
    view = "\n".join(lines(page))
    assert view.startswith("<dialog") and '"Save"' in view
    assert "Under" not in view and "Behind" not in view


@pytest.mark.parametrize(
    ("markup", "tag"),
    [
        ("<a href=/ aria-current=page>Home</a>", "current"),
        ('<button class="tab is-active">Open</button>', '"Open" selected'),
        ("<button aria-pressed=true>Bold</button>", '"Bold" pressed'),
        ("<button aria-expanded=false>More</button>", '"More" collapsed'),
        ("<div role=switch aria-checked=false>Dark</div>", '"Dark" off'),
        ("<button title=Archive><svg width=9 height=9></svg></button>", 'button "Archive"'),
        ('<button><i class="fa fa-trash-can"></i></button>', 'button "trash can"'),
        ("<div onclick=0 style='cursor: pointer'><button>Go</button></div>", 'button "Go">'),
    ],
)
def test_a_control_has_one_ref_a_name_and_its_state(show, markup, tag):
    [line] = lines(show(markup))
    assert tag in line and line.count("<e") == 1


def test_a_ligature_is_no_text(show):
    icon = "<span style=\"font-family: 'Material Icons'\">delete_outline</span>"
    [line] = lines(show(f"<button>{icon} Remove</button>"))
    assert line == '<e1 button "Remove">'


def test_a_heavier_row_is_unread(show):
    row = '<div style="display: flex; cursor: pointer; font-weight: {}"><p>{}<p>Today</div>'
    first, second = lines(show(row.format(700, "Offer") + row.format(400, "Receipt")))
    assert "unread" in first and "unread" not in second


def test_a_field_is_not_named_after_the_button_beside_it(show):
    assert ref("\n".join(lines(show("<p><input><button>Reset</button>"))), "Reset") == "e2"


def test_a_result_says_what_changed(show):
    guard = Guard(
        show("<button onclick=\"p.append('Saved')\">Save</button><hr><p id=p><a href=#>x</a>")
    )
    assert "Saved" in guard.act(click("button")).split("new text")[1]
    assert guard.act({"type": "HOVER", "target": "button"}).endswith("the page did not change")


def test_a_box_that_the_page_keeps_unticked_is_an_error(show):
    guard = Guard(show("<label><input type=checkbox onclick='return false'>Agree</label>"))
    assert "is not checked" in refusal(guard, type="CHECK", target="input")


def test_a_download_is_saved_and_its_name_is_masked(show, tmp_path):
    page = show('<a href="data:text/csv,a;b" download="Ann Keller.csv">Export</a>')
    result = Guard(page, data=DATA, downloads=tmp_path).act(click("a"))
    assert '"[PERSON_1].csv"' in result and not leaked(DATA.values(), result)
    assert (tmp_path / "Ann Keller.csv").read_text() == "a;b"


def test_mcp_returns_a_small_change_and_not_the_page_again(site):
    rows = "".join(
        f"<p>Item {number} of the long list <button>Open</button>" for number in range(40)
    )
    with connect() as client:
        whole = client.text(
            "navigate",
            url=site.add(f"{rows}<p><button id=b onclick=\"b.after('Kept')\">Keep</button>"),
        )
        change = client.text("click", target="#b")
        assert "Kept" in change and "(unchanged: " in change and len(change) < len(whole) / 4
        assert "Item 20" in client.text("observe")


LIST = """<div class=dropdown><div id=t role=combobox aria-expanded=false tabindex=0
    onclick="m.hidden = !m.hidden; t.ariaExpanded = !m.hidden">{shown}</div>
    <div id=m role=listbox hidden style="position: absolute; background: white">
    <div role=option aria-selected={preset}>Francs</div><div role=option>Euros</div></div></div>
    <script>chosen = null; m.onclick = ({{ target }}) => {{
        chosen = target.textContent; target.ariaSelected = true; t.textContent = {after};
        m.hidden = true; t.ariaExpanded = false }}</script>"""


@pytest.mark.parametrize(
    ("shown", "preset", "after"),
    [("Francs", "true", "chosen"), ("Currency", "false", "'Currency (1)'")],
    ids=["it only looks chosen", "the closed list does not name its choice"],
)
def test_select_is_judged_by_the_choice_and_not_the_caption(show, shown, preset, after):
    guard = Guard(page := show(LIST.format(shown=shown, preset=preset, after=after)))
    guard.act({"type": "SELECT", "target": "#t", "value": "Francs"})
    assert page.evaluate("chosen") == "Francs"


def test_a_toast_is_no_menu(show):
    page = show("""<p>Inbox</p><div role=status style="position: fixed; bottom: 0; z-index: 9;
        box-shadow: 0 0 9px gray">Moved <button>Undo</button><button>Close</button></div>""")
    assert lines(page)[0] == "Inbox"
