"""Plants generated values in many kinds of place, runs the agent, and reports where they came out.

As a program it prints that report, so that it can also run against the build with masking off.
Its first argument is `python`, `mcp`, `extension`, or an adapter of the npm package.
"""

import base64
import functools
import io
import json
import logging
import os
import random
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote

import demo_site
import httpx2
from helpers import DONE, FakeOllama, Site, leaked, ref
from maskagent import Agent, Ollama
from maskagent._launch import find_chromium
from mcp_client import connect
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import sync_playwright

TEXT, PIXELS, BOTH = {"text"}, {"pixels"}, {"text", "pixels"}
SHADOW = "<div id=h></div><script>h.attachShadow({mode: '%s'}).innerHTML = `%s`</script>"
ON_CLICK = "<script>go.addEventListener('click', () => { %s })</script>"

# The page's HTML, and where the value shows when masking is off. WORD is a made-up word that no
# rule knows, EMAIL an address made from it, KNOWN such a word that the user declared, and DIGITS
# the end of the user's card number.
PLACEMENTS = {
    "paragraph": ("<p>Write to EMAIL today", BOTH),
    "heading": ("<h2>EMAIL</h2>", BOTH),
    "split across tags": ("<p><b>HEAD</b><i>TAIL</i>@<u>example</u>.com", BOTH),
    "split by a link": ("<p><a href=/x>HEAD</a>TAIL@example.com", BOTH),
    "split across flex items": (
        "<p style=display:flex><b>HEAD</b><b>TAIL</b><b>@example.com",
        BOTH,
    ),
    "zero-width characters": ("<p>HEAD&#8203;TAIL&#173;@example.com", BOTH),
    "wrapped line": (
        "<p style='width: 190px; overflow-wrap: anywhere'>WORD.WORD@example.com",
        BOTH,
    ),
    "preformatted": ("<pre>  user   mail\n  1      EMAIL</pre>", BOTH),
    "declared, in capitals": ("<p style='text-transform: uppercase'>Hello KNOWN", BOTH),
    "before its label": ("<p>WORD7 was here<p>Username: WORD7", BOTH),
    "label far out of sight": ("<p>WORD7" + "<p>more" * 700 + "<p>Password: WORD7", BOTH),
    "label in the cell before": ("<table><tr><td>Passport<td>WORDX1234</table>", BOTH),
    "label above the column": ("<table><tr><th>No<th>Username<tr><td>1<td>WORD</table>", BOTH),
    "definition list": ("<dl><dt>Member ID<dd>WORD12345</dl>", BOTH),
    "last digits of a card": ("<p>Visa ending in DIGITS", BOTH),
    "birth date in another format": ("<p>Since 14 March 1987", BOTH),
    "text field": ("<input name=surname value=WORD>", BOTH),
    "field of unclear purpose": ("<input value=WORD>", BOTH),
    "password": ("<input type=password value=WORD>", TEXT),
    "shown password": ("<input name=password value=WORD>", BOTH),
    "password echoed in text": ("<input type=password value=WORD><p>Saved WORD", BOTH),
    "password in a hidden field": ("<input type=password value=WORD hidden><p>WORD", BOTH),
    "search box": ("<input type=search size=30 value=EMAIL>", BOTH),
    "textarea": ("<textarea name=message cols=40>I am EMAIL</textarea>", BOTH),
    "contenteditable": ("<div contenteditable aria-label=Comment>I am EMAIL</div>", BOTH),
    "select option": ("<select><option>EMAIL<option>Other</select>", BOTH),
    "list box": ("<select size=2><option>EMAIL<option>Other</select>", BOTH),
    "placeholder": ("<input size=30 placeholder=EMAIL>", BOTH),
    "button value": ("<input type=button value='Use EMAIL'>", BOTH),
    "label": ("<label><input type=checkbox> Notify EMAIL</label>", BOTH),
    "ARIA option": ("<ul role=listbox><li role=option>EMAIL</ul>", BOTH),
    "ARIA label": ("<button aria-label='Account of EMAIL'>+</button>", TEXT),
    "title attribute": ("<button title=EMAIL>+</button>", TEXT),
    "name of an icon": ("<svg width=20 height=20 role=img aria-label=EMAIL></svg>", TEXT),
    "alt text of a broken picture": ("<img src=/none alt=EMAIL>", BOTH),
    "id": ("<button id=row-KNOWN style='padding: 9px'></button>", TEXT),
    "class": ("<button class='btn KNOWN' style='padding: 9px'></button>", TEXT),
    "mailto link": ("<a href=mailto:EMAIL>Write</a>", TEXT),
    "encoded in a link": ("<a href=/u?m=WORD%40example.com style='padding: 9px'></a>", TEXT),
    "page title": ("<title>Inbox of EMAIL</title>", TEXT),
    "query string": ("<script>history.replaceState(0, '', '?m=WORD%40example.com')</script>", TEXT),
    "redirect with a code": (
        "<script>location.search || location.replace('?code=WORD12')</script>",
        TEXT,
    ),
    "token in the fragment": ("<script>location.hash = 'access_token=WORD12'</script>", TEXT),
    "SVG text": ("<svg width=500 height=50><text y=30>EMAIL</text></svg>", BOTH),
    "CSS-generated text": ("<style>#g::after { content: 'EMAIL' }</style><p id=g>", BOTH),
    "CSS attr()": ("<style>#g::before { content: attr(title) }</style><p id=g title=EMAIL>", BOTH),
    "nested shadow roots": (
        SHADOW % ("open", "<p></p>") + "<script>h.shadowRoot.firstChild"
        ".attachShadow({mode: 'open'}).innerHTML = 'EMAIL'</script>",
        BOTH,
    ),
    "closed shadow root": (SHADOW % ("closed", "<p>WORD</p>"), PIXELS),
    "same-origin frame": ("<iframe width=500 srcdoc='STYLE<p>EMAIL'></iframe>", BOTH),
    "cross-site frame": ("<iframe width=500 src=OTHER></iframe>", BOTH),
    "scaled frame": (
        "<iframe width=500 src=OTHER style='scale: 1.3; margin: 40px 90px'></iframe>",
        BOTH,
    ),
    "turned frame": ("<iframe width=500 src=OTHER style='rotate: 1deg'></iframe>", BOTH),
    "modal dialog": ("<dialog id=d style=border:0>EMAIL</dialog><script>d.show()</script>", BOTH),
    "scrolled pane": (
        "<div id=s style='height: 99px; overflow: auto'><p style='margin: 900px 0 0'>EMAIL</div>"
        "<script>s.scrollTop = 999</script>",
        BOTH,
    ),
    "scrolled page": (
        "<p style='margin: 2000px 0 99px'>EMAIL<script>scrollTo(0, 9999)</script>",
        BOTH,
    ),
    "CSS zoom": ("<p style='zoom: 1.4; margin: 20px'>EMAIL", BOTH),
    "transform": (
        "<p style='transform: translate(150px, 60px) scale(1.2) skewX(-5deg)'>EMAIL",
        BOTH,
    ),
    "out of a box of no size": (
        "<div style='height: 0; overflow: hidden'><b><b><b><p style='position: fixed'>EMAIL</div>",
        BOTH,
    ),
    "canvas": (
        "<canvas id=c width=420></canvas><script>x = c.getContext('2d');"
        "x.font = '28px sans-serif'; x.fillText('EMAIL', 9, 50)</script>",
        PIXELS,
    ),
    "picture": ("<img src='PICTURE'>", PIXELS),
    "CSS background": ("<p style='height: 60px; background: url(PICTURE) no-repeat'>", PIXELS),
    "alert": (ON_CLICK % "alert('Hello EMAIL')", TEXT),
    "console error": (ON_CLICK % "console.error('no user', 'EMAIL')", TEXT),
    "thrown error": (ON_CLICK % "throw new Error('no user KNOWN')", TEXT),
    "after a click": (ON_CLICK % "document.body.append('EMAIL')", BOTH),
    "error about a cover": (
        "<p style='position: fixed; inset: 0; margin: 0; padding: 99px'>Hi EMAIL",
        BOTH,
    ),
    "goal": ("<p>Nothing here", TEXT),
}
STYLE = "<style>* { font: 24px DejaVu Sans, sans-serif }</style>"
BUTTON = "<button id=go style='position: fixed; right: 0; top: 0' onclick='used = true'>Go</button>"


def picture(word):
    image = Image.new("L", (400, 60), "white")
    ImageDraw.Draw(image).text((9, 9), word, font=ImageFont.load_default(32))
    image.save(file := io.BytesIO(), "PNG")
    return "data:image/png;base64," + quote(base64.b64encode(file.getvalue()))


@functools.cache
def read_pixels(png):
    """Most pages give the same picture by every way in, and it is read once."""
    command = ["tesseract", "-", "-", "--psm", "11"]
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    done = subprocess.run(command, input=png, capture_output=True, check=True, env=environment)
    return done.stdout.decode()


@contextmanager
def in_python():
    """Yields a function that opens a page, runs the agent on it, and says what came of that."""

    def play(url, redirects, goal, data, server):
        page.goto(url, wait_until="networkidle" if redirects else "load")
        events, model = [], Ollama(base_url=server)
        with Agent(page, model, data=data, vision=True, on_event=events.append) as agent:
            result = agent.run(goal)
        shown, usable = repr([events, result]), page.evaluate("self.used === true")
        return {
            "status": result.status,
            "calls": result.model_calls,
            "shown": shown,
            "usable": usable,
        }

    with sync_playwright() as playwright:
        args = ["--site-per-process"]
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=args)
        page = browser.new_page(viewport={"width": 800, "height": 300}, device_scale_factor=1.5)
        yield play


@contextmanager
def in_node(adapter):
    """The same, through a process that takes and gives lines of JSON."""

    def play(*arguments):
        print(json.dumps(arguments), file=node.stdin, flush=True)
        return json.loads(node.stdout.readline())

    package = "maskagent-extension" if adapter == "extension" else "maskagent-node"
    command = ["node", Path(__file__).parents[2] / package / "tests/leak-player.js", adapter]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as node:
        yield play


@contextmanager
def through_mcp():
    """The same with the test as the agent. It passes all that a tool returns on to the model."""

    def tell(server, text):
        result = client.call("screenshot")
        content = "\n".join([*client.heard, text, result.content[0].text])
        images = [block.data for block in result.content[1:]]
        body = {"messages": [{"content": content, "images": images}]}
        httpx2.post(f"{server}/api/chat", json=body, trust_env=False)
        client.heard.clear()
        return result.content[0].text

    def play(url, redirects, goal, data, server):
        nonlocal client, declared
        if declared != data:
            servers.close()
            flags, declared = [f"--data={key}={value}" for key, value in data.items()], data
            flags += ["--cdp", f"http://127.0.0.1:{port}", "--tab", "://"]
            client = servers.enter_context(connect(*flags))
        page.goto(url, wait_until="networkidle" if redirects else "load")
        client.call("click", target=ref(tell(server, ""), '"Go"'))
        tell(server, "")
        return {
            "status": "complete",
            "calls": 2,
            "shown": "",
            "usable": page.evaluate("self.used === true"),
        }

    client = declared = None
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with sync_playwright() as playwright, ExitStack() as servers:
        args = ["--site-per-process", f"--remote-debugging-port={port}", "--window-size=800,450"]
        context = playwright.chromium.launch_persistent_context(
            "",
            executable_path=find_chromium(),
            no_viewport=True,
            args=[*args, "--force-device-scale-factor=1.5"],
        )
        page = context.pages[0]
        page.on("dialog", lambda _: None)
        yield play


def attempt(name, play, site, other_site, ollama):
    """The channels in which the value came out, and whether the page's button still worked."""
    chance = random.Random(name)
    word = "".join(chance.choice("bdhkmt") + chance.choice("aeu") for _ in range(4))
    html = PLACEMENTS[name][0]
    data = {"card": "4000056655665556", "dob": "1987-03-14"}
    data |= {"username": word} if "KNOWN" in html else {}
    secrets = ["5556"] if "DIGITS" in html else ["March"] if "March" in html else [word]
    for key, value in {
        "OTHER": other_site.add(f"{STYLE}<p>{word}@example.com"),
        "PICTURE": picture(f"{word}@example.com"),
        "STYLE": STYLE,
        "EMAIL": "WORD@example.com",
        "KNOWN": word,
        "WORD": word,
        "HEAD": word[:4],
        "TAIL": word[4:],
        "DIGITS": "5556",
    }.items():
        html = html.replace(key, value)

    ollama.sent.clear()
    ollama.replies = [lambda prompt: {"type": "CLICK", "target": ref(prompt, '"Go"')}, DONE]
    goal = f"Go, as {word}@example.com" if name == "goal" else "Go"
    run = play(site.add(STYLE + BUTTON + html), "replace(" in html, goal, data, ollama.url)
    messages = [message for chat in ollama.chats for message in chat["messages"]]
    images = [image for message in messages for image in message.get("images", [])]
    assert run["status"] == "complete" and len(images) == run["calls"] > 1, (name, run)

    text = b"".join(ollama.sent).decode()
    for image in images:
        text = text.replace(image, "")
    text += run["shown"]
    pixels = "".join(read_pixels(base64.b64decode(image)) for image in set(images))
    # With masking off, a value split by a link has the link's tag in its middle.
    halves = "HEAD" in PLACEMENTS[name][0] and word[4:] + "@" in text
    channels = {"text"} if leaked(secrets, text) or halves else set()
    channels |= {"pixels"} if leaked(secrets, pixels) else set()
    return {"leaked": sorted(channels), "usable": run["usable"], "secrets": secrets, "ocr": pixels}


def main():
    logging.basicConfig(level=logging.DEBUG)
    host, *names = sys.argv[1:]
    with ExitStack() as stack:
        serve = lambda respond: stack.enter_context(demo_site.serve(respond))  # noqa: E731
        servers = Site(serve), Site(serve, host="localhost"), FakeOllama(serve)
        own = {"python": in_python, "mcp": through_mcp}.get(host, lambda: in_node(host))
        play = stack.enter_context(own())
        json.dump({name: attempt(name, play, *servers) for name in names or PLACEMENTS}, sys.stdout)


if __name__ == "__main__":
    main()
