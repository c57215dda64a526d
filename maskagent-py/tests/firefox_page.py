"""Gives a Firefox tab the few methods of a Playwright page that the shared tests use."""

import base64
import json
from contextlib import suppress
from types import SimpleNamespace

from maskagent import MaskAgentError
from maskagent._firefox.tab import FirefoxTab


class FirefoxPage(FirefoxTab):
    def __eq__(self, other):
        return self.id == other.id

    def _send(self, method, **params):
        return self.session.send(method, {"context": self.id, **params})

    def goto(self, url):
        self._send("browsingContext.navigate", url=url, wait="complete")

    def evaluate(self, expression):
        """As in Playwright, a function is called."""
        value = f"(value => value?.call ? value() : value)((0, eval)({json.dumps(expression)}))"
        source = f"Promise.resolve({value}).then(self.stringify ?? JSON.stringify)"
        params = {"expression": source, "target": {"context": self.id}, "awaitPromise": True}
        reply = self.session.send("script.evaluate", params)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"].get("value", "null"))

    def _of_element(self, selector, member):
        return self.evaluate(f"document.querySelector({json.dumps(selector)}).{member}")

    def input_value(self, selector):
        return self._of_element(selector, "value")

    def inner_text(self, selector):
        return self._of_element(selector, "innerText")

    def is_checked(self, selector):
        return self._of_element(selector, "checked")

    def eval_on_selector_all(self, selector, function):
        return self.evaluate(
            f"({function})([...document.querySelectorAll({json.dumps(selector)})])"
        )

    def screenshot(self):
        return base64.b64decode(self._send("browsingContext.captureScreenshot")["data"])

    def set_screen(self, width, height, scale):
        size = {"width": width, "height": height}
        self._send("browsingContext.setViewport", viewport=size, devicePixelRatio=scale)

    def close(self):
        with suppress(MaskAgentError):
            self._send("browsingContext.close")

    @property
    def frames(self):
        tree = self.session.send("browsingContext.getTree", {"root": self.id})["contexts"][0]
        return [self, *(FirefoxPage(self.session, frame["context"]) for frame in tree["children"])]

    @property
    def context(self):
        return context_of(self.session, self._description()["userContext"])


def context_of(session, user_context):
    def new_page():
        params = {"type": "tab", "userContext": user_context}
        return FirefoxPage(session, session.send("browsingContext.create", params)["context"])

    tabs = session.send("browsingContext.getTree", {"maxDepth": 0})["contexts"]
    pages = [tab for tab in tabs if tab["userContext"] == user_context]
    return SimpleNamespace(new_page=new_page, pages=pages)
