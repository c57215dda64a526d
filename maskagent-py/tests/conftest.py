import signal
from contextlib import ExitStack

import demo_site
import local_ollama
import pytest
from filelock import FileLock
from firefox_page import context_of
from helpers import FakeOllama, Site
from maskagent._firefox.launch import open_firefox
from maskagent._launch import find_chromium
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session", autouse=True)
def hear_ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, which our commands would inherit."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        # Each site gets a process of its own, as in a desktop Chrome.
        args = ["--site-per-process"]
        yield playwright.chromium.launch(executable_path=find_chromium(), args=args)


@pytest.fixture(scope="module")
def firefox():
    with open_firefox() as tab:
        yield tab.session


@pytest.fixture
def engine():
    return "chromium"


def pytest_generate_tests(metafunc):
    has_mark = metafunc.definition.get_closest_marker
    if (
        has_mark("both_browsers")
        and not has_mark("chromium_only")
        and "page" in metafunc.fixturenames
    ):
        metafunc.parametrize("engine", ["chromium", "firefox"])


@pytest.fixture
def page(engine, request):
    if engine == "chromium":
        with request.getfixturevalue("browser").new_context() as context:
            yield context.new_page()
        return
    session = request.getfixturevalue("firefox")
    user_context = session.send("browser.createUserContext", {})
    page = context_of(session, user_context["userContext"]).new_page()
    page.set_screen(1280, 720, 1)
    yield page
    session.dismiss_dialogs()
    session.send("browser.removeUserContext", user_context)


@pytest.fixture
def servers():
    with ExitStack() as stack:
        yield lambda respond: stack.enter_context(demo_site.serve(respond))


@pytest.fixture
def site(servers):
    return Site(servers)


@pytest.fixture
def other_site(servers):
    """A site with another host name, so that its frames are cross-site."""
    return Site(servers, host="localhost")


@pytest.fixture
def show(page, site):
    """Opens some HTML on the site, and returns the page."""

    def open_html(html):
        page.goto(site.add(html))
        return page

    return open_html


@pytest.fixture
def ollama(servers):
    return FakeOllama(servers)


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    """The address of a real Ollama that has the smallest model."""
    # Two servers on the same cores are many times slower than one, so the workers take turns.
    turn = FileLock(tmp_path_factory.getbasetemp().parent / "ollama.lock")
    with turn, local_ollama.serve(local_ollama.TINY) as url:
        yield url


def pytest_collection_modifyitems(items):
    """Marks what `make check` leaves out. A test that has a site opens it in some browser."""
    for item in items:
        if {"browser", "page", "site", "real"} & set(item.fixturenames):
            item.add_marker("browser_or_model")
