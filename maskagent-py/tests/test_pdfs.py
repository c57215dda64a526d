"""READ_PDF, on a PDF that the tab shows or downloads."""

import json
import subprocess

import pytest
from drawing import as_file, written
from helpers import DONE, leaked, refusal, without_marks
from leak_suite import read_pixels
from maskagent import Agent, Guard

pytestmark = pytest.mark.both_browsers

STATEMENT = """<h1>Statement</h1><p>Prepared for qorvath77</p>
    <table style='width: 90%'><tr><td>Coffee<td>4.50<tr><td>Books<td>31.00</table>
    <p style='break-before: page'>Username: qorvath77<p>IBAN DE89 3704 0044 0532 0130 00"""
READ = {"type": "READ_PDF"}


@pytest.fixture(scope="module")
def statement(browser):
    with browser.new_context() as context:
        page = context.new_page()
        page.set_content(STATEMENT)
        return page.pdf()


def link_to(site, file, kind="application/pdf", more=""):
    url = site.add(lambda: (200, kind, file), "/file.pdf")
    return f"<a href={url} {more}>Statement</a>"


def assert_masked(text):
    assert "Prepared for [USERNAME_1]" in text and "Coffee | 4.50" in text and "[IBAN_1]" in text
    assert not leaked(["qorvath", "3704 0044"], text)


def test_a_pdf_in_the_tab(show, site, statement):
    guard = Guard(show(link_to(site, statement)))
    assert "no PDF" in refusal(guard, **READ)
    guard.act({"type": "CLICK", "target": "a"})
    assert "READ_PDF gives its text" in guard.observe().text
    assert_masked(guard.act(READ))
    view = guard.observe(screenshot=True)
    assert not leaked(["qorvath"], view.text + read_pixels(view.screenshot))


def test_a_pdf_is_masked_in_the_request_and_in_the_report(show, site, statement, ollama, tmp_path):
    files = [tmp_path / "report.html", tmp_path / "log.jsonl"]
    model = ollama.model({"type": "CLICK", "target": "a"}, READ, DONE)
    Agent(show(link_to(site, statement)), model).run("Sum it up", report=files)
    for text in [ollama.prompts[-1], *(without_marks(file.read_text()) for file in files)]:
        assert_masked(text)


def test_a_saved_chat_has_a_pdfs_value_only_among_its_values(show, site, statement, ollama):
    model = ollama.model({"type": "CLICK", "target": "a"}, READ, "It is for [USERNAME_1].")
    agent = Agent(show(link_to(site, statement)), model)
    assert leaked(["qorvath"], agent.chat("Whose is it?").answer)
    saved = agent.save()
    assert leaked(["qorvath"], json.dumps(saved.pop("values")))
    assert not leaked(["qorvath", "3704 0044"], json.dumps(saved))


def test_a_downloaded_pdf(show, site, statement, tmp_path):
    guard = Guard(show(link_to(site, statement, more="download")), downloads=tmp_path)
    assert "READ_PDF gives its text" in guard.act({"type": "CLICK", "target": "a"})
    assert_masked(guard.act(READ))
    assert (tmp_path / "file.pdf").read_bytes() == statement


@pytest.mark.chromium_only
def test_a_scan_is_read_like_a_picture(show, site):
    scan = as_file(written("Invoice for March", "Sent to zorblat@example.com"), "PDF")
    guard = Guard(show(link_to(site, scan)))
    guard.act({"type": "CLICK", "target": "a"})
    assert "Invoice for March\nSent to [EMAIL_1]" in guard.act(READ)


@pytest.mark.chromium_only
def test_a_damaged_pdf_fails_the_step(show, site, statement, tmp_path):
    guard = Guard(show(link_to(site, statement[:200], more="download")), downloads=tmp_path)
    guard.act({"type": "CLICK", "target": "a"})
    assert "is damaged" in refusal(guard, **READ)


@pytest.mark.chromium_only
def test_without_a_reader_the_view_says_why_it_is_empty(show, site, statement):
    guard = Guard(show(link_to(site, statement)), picture_reader=False)
    guard.act({"type": "CLICK", "target": "a"})
    assert "cannot be read without" in guard.observe().text
    assert "picture_reader" in refusal(guard, **READ)


@pytest.mark.chromium_only
def test_a_download_goes_before_the_pdf_that_its_page_shows(show, site, statement, tmp_path):
    preview = site.add(lambda: (200, "application/pdf", as_file(written("January"), "PDF")))
    link = link_to(site, statement, more="download")
    guard = Guard(show(f"{link}<iframe src={preview}></iframe>"), downloads=tmp_path)
    guard.act({"type": "CLICK", "target": "a"})
    assert 'read the download "file.pdf"' in guard.act(READ)


@pytest.mark.chromium_only
def test_a_scanners_own_text_does_not_get_a_document_through(show, site):
    lines = "Name: Ann Keller", "Date of birth: 14 March 1990", "Issued by the harbour office"
    card = as_file(written(*lines, "Valid in all regions until it is withdrawn or replaced"))
    searchable = subprocess.check_output(["tesseract", "-", "-", "pdf"], input=card)
    guard = Guard(show(link_to(site, searchable)))
    guard.act({"type": "CLICK", "target": "a"})
    assert guard.act(READ).endswith("(A card or an identity document is withheld.)")
