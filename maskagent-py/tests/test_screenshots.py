import io

import pytest
from helpers import DONE, cli, leaked
from leak_suite import STYLE, picture, read_pixels
from maskagent import Agent, Guard
from PIL import Image

pytestmark = pytest.mark.both_browsers

BLACK = (0, 0, 0)
SQUARE = {"width": 700, "height": 700}


def pixels(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


def has_red(png):
    return any(red > green + 60 for _, (red, green, _) in pixels(png).getcolors(1 << 24))


def check_boxes(page, site, other_site):
    value = "<b style='color: red'>Zygy.jQ@example.com</b>"
    frame = other_site.add(f"{STYLE}<p>{value}")
    styles = ["rotate:17deg", "zoom:1.7", "font-style:italic", "width:99px;overflow-wrap:anywhere"]
    styled = "".join(
        f"<div style='{style}'>{value.replace('red', 'red; font: inherit')}</div>"
        for style in styles
    )
    page.goto(
        site.add(f"""{STYLE}<p style='height: 900px'><p>Before {value} after</p>{styled}
        <iframe src={frame} style='border: 9px solid; padding: 7px; zoom: 1.2'></iframe>""")
    )
    page.evaluate("scrollTo(0, 850)")
    assert has_red(page.screenshot())
    masked = Guard(page).observe(screenshot=True).screenshot
    assert not has_red(masked)
    # Only the masked words are covered.
    assert (
        sum(n for n, colour in pixels(masked).getcolors(1 << 24) if colour == BLACK)
        < 0.3 * len(pixels(masked).tobytes()) / 3
    )


@pytest.mark.parametrize("scale", [1, 2.5])
def test_boxes_cover_every_pixel_of_a_value_and_no_more(page, engine, site, other_site, scale):
    if engine == "firefox":
        page.set_screen(700, 700, scale)
    else:
        page = page.context.browser.new_page(viewport=SQUARE, device_scale_factor=scale)
    check_boxes(page, site, other_site)
    page.close()


def test_boxes_cover_a_value_on_a_phone(browser, site, other_site):
    with browser.new_context(viewport=SQUARE, is_mobile=True) as phone:
        check_boxes(phone.new_page(), site, other_site)


@pytest.mark.chromium_only
def test_pinch_zoom(show):
    page = show(f"{STYLE}<p style='margin: 99px'>Mail <b style='color: red'>zorblat@example.com")
    page.context.new_cdp_session(page).send("Emulation.setPageScaleFactor", {"pageScaleFactor": 2})
    assert has_red(page.screenshot())
    assert not has_red(Guard(page).observe(screenshot=True).screenshot)


def test_a_box_is_labelled_and_the_rest_stays_readable(show):
    page = show(f"{STYLE}<p>Write to zorblat@example.com today</p><button>Send</button>")
    guard = Guard(page)
    plain, marked = (guard.observe(True, mark_refs=marks).screenshot for marks in (False, True))
    assert all(word in read_pixels(plain) for word in ("today", "Send"))
    box = pixels(plain).crop((130, 26, 340, 50))
    assert {colour for _, colour in box.getcolors()} == {BLACK, (255, 255, 255)}
    yellow = [
        (255, 221, 0) in dict(map(reversed, pixels(png).getcolors(1 << 24)))
        for png in (plain, marked)
    ]
    assert yellow == [False, True]


def test_icons_stay_and_avatars_do_not(show):
    dot = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' style='background:red'/>"
    shows = lambda more: has_red(  # noqa: E731
        Guard(show(f'<img src="{dot}" {more}>'), picture_reader=False)
        .observe(screenshot=True)
        .screenshot
    )
    assert shows("width=24 height=24")
    assert not shows("width=24 height=24 class=avatar")
    assert not shows("width=24 height=24 style='border-radius: 50%'")
    assert not shows("width=48 height=48")


def test_pictures_can_be_shown(show):
    page = show(f"<img src='{picture('harbour@example.com')}'>")
    for reader in (None, False):
        view = Guard(page, show_pictures=True, picture_reader=reader).observe(True)
        assert "harbour" in read_pixels(view.screenshot) and "harbour" not in view.text


def test_a_solid_card_on_a_background_picture_stays_readable(show):
    page = show(f"""{STYLE}<body style='background: url({picture("harbour")})'>
        <div style='background: white; margin: 99px; padding: 30px'>Opening hours</div>""")
    masked = pixels(Guard(page, picture_reader=False).observe(screenshot=True).screenshot)
    card = page.evaluate("document.querySelector('div').getBoundingClientRect().toJSON()")
    left, top = card["x"], card["y"]
    assert masked.getbbox() == (left, top, left + card["width"], top + card["height"])
    masked.crop(masked.getbbox()).save(file := io.BytesIO(), "PNG")
    assert "Opening hours" in read_pixels(file.getvalue())


def test_moving_text_is_withheld(show):
    page = show("""<style>@keyframes slide { to { translate: 600px } }</style>
        <p style="animation: slide 3s linear infinite">zorblat@example.com""")
    view = Guard(page).observe(screenshot=True)
    assert view.screenshot is None and "screenshot is withheld" in view.text


def test_the_commands(site, ollama, tmp_path):
    url = site.add(f"{STYLE}<p>Write to zorblat@example.com today")
    assert cli("view", url, "--screenshot", tmp_path / "a.png").returncode == 0
    seen = read_pixels((tmp_path / "a.png").read_bytes())
    assert "today" in seen and not leaked(["zorblat"], seen)
    ollama.model(DONE)
    assert cli("run", "Go", "--url", url, "--base-url", ollama.url, "--vision").returncode == 0
    assert len(ollama.chats[0]["messages"][-1]["images"]) == 1


def test_a_model_that_cannot_see(show, ollama):
    ollama.capabilities = ["completion"]
    result = Agent(show("<p>Hi"), ollama.model(DONE), vision=True).run("Go")
    assert "cannot see pictures" in str(result.error) and ollama.chats == []
