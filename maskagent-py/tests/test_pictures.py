"""Pictures and canvases on a page, with the built-in engine."""

import base64
import json

import pytest
import zxingcpp
from drawing import as_address, black_share, code, cup_of_coffee, opened, portrait, written
from helpers import DATA, DONE, in_own_loop, leaked, without_marks
from leak_suite import read_pixels
from maskagent import Agent, AsyncGuard, Guard, MaskAgentError
from maskagent._opening import open_page
from maskagent.pictures import read_picture
from PIL import Image, ImageChops

NOTE = written("Opening hours this week", "Write to zorblat@example.com today")
CANVAS = """<h1>Report</h1><canvas id=c width=500 height=90></canvas><p>Last line</p><script>
    const pen = c.getContext('2d'); pen.font = '20px sans-serif';
    pen.fillText('Revenue grew by 14%', 10, 30);
    pen.fillText('Call +1 202 555 0143', 10, 70)</script>"""


def page_with(image, more=""):
    return f"<body style='margin: 0'><img src='{as_address(image)}' style='display: block'>{more}"


@pytest.mark.both_browsers
def test_a_value_in_a_picture_is_covered_and_the_rest_is_shown(show):
    guard = Guard(show(page_with(NOTE)))
    view = guard.observe(screenshot=True)
    seen = read_pixels(view.screenshot)
    assert "Opening hours" in seen and "today" in seen and not leaked(["zorblat"], seen + view.text)
    assert "Write to [EMAIL_1] today" in view.text
    assert guard.restore("[EMAIL_1]") == "zorblat@example.com"


@pytest.mark.both_browsers
def test_a_model_without_vision_reads_a_canvas(show, ollama):
    assert Agent(show(CANVAS), ollama.model(DONE)).run("Sum it up").status == "complete"
    expected = "<picture>\nRevenue grew by 14%\nCall [PHONE_1]\n</picture>\n<canvas>\nLast"
    assert expected in ollama.prompts[0] and not leaked(["555 0143"], ollama.sent)
    assert "images" not in ollama.chats[0]["messages"][-1]


def test_a_pictures_text_is_masked_in_the_report_and_in_the_log(show, ollama, tmp_path):
    files = [tmp_path / "report.html", tmp_path / "log.jsonl"]
    Agent(show(page_with(NOTE)), ollama.model(DONE)).run("Sum it up", report=files)
    for file in files:
        assert "Write to [EMAIL_1] today" in without_marks(file.read_text())
        assert not leaked(["zorblat"], file.read_text())


def test_a_saved_chat_has_a_pictures_value_only_among_its_values(show, ollama):
    agent = Agent(show(page_with(NOTE)), ollama.model("Write to [EMAIL_1]."))
    assert agent.chat("Sum it up").answer == "Write to zorblat@example.com."
    saved = agent.save()
    assert leaked(["zorblat"], json.dumps(saved.pop("values")))
    assert not leaked(["zorblat"], json.dumps(saved))


def test_the_async_twin_reads_pictures_too(site):
    async def work():
        async with open_page(site.add(CANVAS)) as page:
            return (await AsyncGuard(page).observe()).text

    assert "Call [PHONE_1]" in in_own_loop(work())


def test_a_value_that_only_a_picture_gives_away_is_masked_in_the_page(show):
    page = show(page_with(written("Username: qorvath77"), "<p>Levels played by qorvath77 today"))
    assert "qorvath77" in Guard(page, picture_reader=False).observe().text
    view = Guard(page).observe(screenshot=True)
    assert "played by [USERNAME_1]" in view.text
    assert not leaked(["qorvath"], read_pixels(view.screenshot) + view.text)


def test_a_known_value_is_covered_without_a_label(show):
    page = show(page_with(written("High score by qorvath77")))
    view = Guard(page, data={"username": "qorvath77"}).observe(screenshot=True)
    assert "by [USERNAME_1]" in view.text and not leaked(["qorvath"], read_pixels(view.screenshot))


def test_a_photo_stays_and_a_face_does_not(show):
    cup = cup_of_coffee()
    shown = opened(Guard(show(page_with(cup))).observe(True).screenshot).convert("RGB")
    assert ImageChops.difference(shown.crop((0, 0, *cup.size)), cup).getbbox() is None
    shown = opened(Guard(show(page_with(portrait()))).observe(True).screenshot)
    assert black_share(shown, (60, 70, 140, 160)) > 0.9


@pytest.mark.parametrize("kind", ["QRCode", "Code128", "PDF417", "DataMatrix", "Aztec", "EAN13"])
def test_a_code_is_covered(show, kind):
    sheet = written("Scan at the gate", "", "", "", "", "", "", "")
    sheet.paste(code("400638133393", kind), (20, 70))
    page = show(page_with(sheet))
    assert zxingcpp.read_barcodes(opened(page.screenshot()))
    masked = Guard(page).observe(True).screenshot
    assert not zxingcpp.read_barcodes(opened(masked), return_errors=True)
    assert "gate" in read_pixels(masked)


def test_a_card_is_covered_whole(show):
    card = written("Harbour Bank", "4242 4242 4242 4242", "Gold member")
    view = Guard(show(page_with(card))).observe(True)
    assert black_share(opened(view.screenshot), (0, 0, *card.size)) > 0.97
    assert "withheld" in view.text and "Harbour" not in view.text


@pytest.mark.parametrize("line", ["Иван Петров", "Νίκος Παππάς", "דוד כהן", "Марта Карасева"])
def test_a_script_that_is_not_read_for_sure_is_not_shown(show, line):
    image = written(line, font="DejaVuSans.ttf", width=260)
    shown = opened(Guard(show(page_with(image))).observe(True).screenshot)
    assert black_share(shown, ImageChops.invert(image).getbbox()) > 0.85


def test_a_value_at_icon_size_is_covered(show):
    icon = Image.new("RGB", (32, 32), "white")
    icon.paste(written("Keller", size=11).crop((11, 10, 43, 28)), (0, 7))
    page = show(page_with(icon))
    with_reader, without = (
        opened(Guard(page, data=DATA, picture_reader=reader).observe(True).screenshot)
        for reader in (None, False)
    )
    ink = ImageChops.invert(icon).getbbox()
    assert black_share(without, ink) < 0.3 and black_share(with_reader, ink) > 0.95


@pytest.mark.parametrize(
    "more",
    [
        "<style>img { margin-top: 680px }</style>",
        "<div style='position: fixed; inset: 0; background: #0008'></div>",
    ],
)
def test_a_picture_that_is_cut_off_or_dimmed_is_covered_whole(show, more):
    view = Guard(show(page_with(NOTE, more))).observe(True)
    assert "Opening" not in read_pixels(view.screenshot) + view.text


def test_an_unchanged_picture_is_read_once(show):
    calls = []
    page = show(CANVAS + page_with(NOTE))
    guard = Guard(page, picture_reader=lambda png: calls.append(png) or read_picture(png))
    guard.observe(True)
    guard.observe()
    assert len(calls) == 2
    page.evaluate("pen.fillText('New', 400, 30)")
    assert "New" in guard.observe().text and len(calls) == 3


def test_nothing_is_sent_if_the_reader_answers_wrongly(show, ollama):
    agent = Agent(show(page_with(NOTE)), ollama.model(DONE), vision=True, picture_reader=len)
    assert agent.run("Go").error.kind == "detector" and ollama.chats == []
    with pytest.raises(MaskAgentError, match="picture_reader must be"):
        Guard(agent.page, picture_reader="rapidocr")


def test_a_vision_model_gets_the_masked_picture(show, ollama):
    Agent(show(page_with(NOTE)), ollama.model(DONE), vision=True).run("Go")
    seen = read_pixels(base64.b64decode(ollama.chats[0]["messages"][-1]["images"][0]))
    assert "Opening hours" in seen and not leaked(["zorblat"], seen)


def test_a_full_page_has_the_pictures_of_every_screen_masked(show):
    notes = [written("Opening hours", "", f"user{n}@example.com") for n in range(5)]
    screens = [f"<div style='height: 720px'><img src='{as_address(note)}'></div>" for note in notes]
    view = Guard(show("".join(screens))).observe(True, full_page=True)
    seen = read_pixels(view.screenshot)
    assert seen.count("Opening") == 5 and "example" not in seen


def test_a_picture_in_a_frame_behind_a_dialog_is_covered_whole(show, site):
    frame = f"<iframe src={site.add(page_with(NOTE))} width=600></iframe>"
    assert "Opening" in Guard(show(frame)).observe().text
    view = Guard(show(f"{frame}<div style='position: fixed; inset: 0'></div>")).observe(True)
    assert "Opening" not in read_pixels(view.screenshot) + view.text


def test_an_avatar_on_a_canvas_is_covered_whole(show):
    page = show("<body style='margin: 0'><canvas class=avatar width=40 height=40></canvas>")
    assert black_share(opened(Guard(page).observe(True).screenshot), (0, 0, 40, 40)) == 1


def test_a_slanting_line_that_cannot_be_read_is_covered(show):
    line = written("Марта Карасева", font="DejaVuSans.ttf", width=220)
    image = line.rotate(40, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    shown = opened(Guard(show(page_with(image))).observe(True).screenshot)
    assert black_share(shown, ImageChops.invert(image).getbbox()) > 0.85
