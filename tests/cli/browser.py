"""Pages in headless Chromium, driven through devtools/browser.js. Run `npm install` there.

    page.open(path); page.click("#id"); page.keyboard.press("Escape"); page.evaluate("1 + 1")

Any method of Playwright's Page will do. A call fails the test if the page has thrown, written an
error to its console, opened a dialog or asked for another file.
"""
import json
import pathlib
import shutil
import subprocess

import pytest

FOLDER = pathlib.Path(__file__).parent / "devtools"
CHROMIUM = shutil.which("chromium")
MARKS = [
    pytest.mark.skipif(not shutil.which("node"), reason="node is not installed"),
    pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed"),
    pytest.mark.skipif(not (FOLDER / "node_modules/playwright-core").exists(),
                       reason="playwright-core is not installed in tests/cli/devtools"),
    pytest.mark.unsanitized("the browser reads only what other tests have had trc write"),
]


def start():
    return subprocess.Popen(["node", FOLDER / "browser.js", CHROMIUM], text=True,
                            stdin=subprocess.PIPE, stdout=subprocess.PIPE)


class Page:
    def __init__(self, driver, path=()):
        self.driver, self.path = driver, path

    def __getattr__(self, name):
        return Page(self.driver, (*self.path, name))

    def __call__(self, *args):
        print(json.dumps({"path": self.path, "args": args}), file=self.driver.stdin, flush=True)
        answer = json.loads(self.driver.stdout.readline())
        assert not answer["complaints"]
        assert "error" not in answer, answer["error"]
        return answer.get("result")

    def open(self, path, width=1280, height=800, **options):
        self.renew({"viewport": {"width": width, "height": height}, **options})
        self.goto(path.as_uri())

    def each(self, selector, expression="element.textContent"):
        """The expression's value for each `element` that the selector finds."""
        return self.evaluate(f"Array.from(document.querySelectorAll({json.dumps(selector)}), "
                             f"element => {expression})")
