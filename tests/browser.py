"""Serves exported sites on 127.0.0.1, and plays them in Chromium as a person with a phone would."""

import os
import re
import shutil
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

GZIP_SIGNATURE = b"\x1f\x8b"
NAMES = ["chromium", "chromium-browser", "google-chrome"]
CHROMIUM = os.environ.get("DUELKIT_BROWSER") or next(filter(None, map(shutil.which, NAMES)), None)
FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
FLAGS += ["--disable-component-update", "--disable-sync"]
PHONE = {"viewport": {"width": 844, "height": 390}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PATIENCE = 120_000  # ms
# Ticks come only when a test sends them, so that it plays many times faster than a person could.
HURRY = """
for (let frame = 0; frame < %d; frame++) {
  window.hurried += 100;
  for (const step of window.steps.splice(0)) step(window.hurried);
}
for (const step of window.steps.splice(0)) step(window.hurried); // the page's elements are a frame behind
"""
OWN_CLOCK = """
window.steps = []; window.hurried = 1e7;
window.requestAnimationFrame = (step) => window.steps.push(step);
// Painting in software is most of the cost, so most frames go unpainted until a test looks at the picture.
const post = Worker.prototype.postMessage;
let frames = 0;
Worker.prototype.postMessage = function (message, ...more) {
  if (message?.list && frames++ % 40) window.paintLatest = () => post.call(this, message);
  else post.call(this, message, ...more);
  if (message?.list && frames % 40 === 1) window.paintLatest = null;
};
"""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        self.server.asked.append(self.path)
        super().do_GET()


class LikeItchIo(_Quiet):
    """As itch.io does, it declares any file that starts like gzip to be gzip-encoded, whatever its name."""

    def end_headers(self):
        file = Path(self.translate_path(self.path))
        if file.is_file() and file.read_bytes().startswith(GZIP_SIGNATURE):
            self.send_header("Content-Encoding", "gzip")
        super().end_headers()


@contextmanager
def serving(folder, handler=_Quiet):
    """With no special headers. Gives the server, whose `url` ends in a slash and whose `asked` lists every request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        server.url, server.asked = f"http://127.0.0.1:{server.server_port}/", []
        server.handle_error = lambda *_: None  # a page that is closed in the middle of a download
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    assert CHROMIUM, "these tests need Chromium: put it on the PATH, or name it in DUELKIT_BROWSER"
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS) as browser:
        yield browser


LOOK = """() => ({
  buttons: [...document.querySelectorAll('#controls button')].map((button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    return { label: button.textContent, about: button.getAttribute('aria-description') ?? '', x, y, width, height,
             refused: button.hasAttribute('aria-disabled'), shown: !button.classList.contains('unseen') };
  }),
  kind: document.querySelector('#controls').dataset.kind,
  field: !!document.querySelector('#controls input'),
  said: [...document.querySelectorAll('#lines p')].map((line) => line.textContent),
  ended: !document.querySelector('#link').hidden,
  failure: document.querySelector('#message').textContent,
})"""


class Phone:
    """Touches the screen, and reads only what a screen reader would. With `hurry`, time passes only in `wait`."""

    def __init__(self, page, hurry=True):
        self.page, self.hurry, self.errors, self.is_keen = page, hurry, [], True
        self.session = page.context.new_cdp_session(page)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        if hurry:
            page.add_init_script(OWN_CLOCK)

    def open(self, url=None):
        self.page.goto(url) if url else self.page.reload()
        ready = "() => window.duelkit || document.querySelector('#message').textContent"
        self.page.wait_for_function(ready, timeout=PATIENCE, polling=100)
        self.wait()
        return self

    def wait(self, seconds=0.1):
        if self.hurry:
            self.page.evaluate(f"() => {{ {HURRY % max(1, round(seconds * 10))} }}")
        else:
            self.page.wait_for_timeout(seconds * 1000)
            for _ in range(3):  # however slow the frames, a tap has then reached the buttons
                self.page.evaluate("() => new Promise(requestAnimationFrame)")

    def look(self):
        seen = self.page.evaluate(LOOK)
        assert not (self.errors or seen["failure"]), (self.errors, seen["failure"])
        return seen

    def labels(self):
        return [button["label"] for button in self.look()["buttons"]]

    def said(self):
        return " ".join(self.look()["said"])

    def touch(self, button):
        assert min(button["width"], button["height"]) >= 44, button
        self.page.touchscreen.tap(button["x"] + button["width"] / 2, button["y"] + button["height"] / 2)
        self.wait()

    def swipe(self, across, down):
        for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1), ("touchEnd", None)):
            points = [] if share is None else [{"x": 420 + 60 * across * share, "y": 200 + 60 * down * share}]
            self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def until_asked(self, or_ended=False):
        """Tap through the messages."""
        for _ in range(400):
            seen = self.look()
            if or_ended and seen["ended"]:
                return seen
            if seen["kind"] in ("asking", "live"):
                self.wait(0.5 if seen["kind"] == "asking" else 0.1)  # as a person would, before answering
                return self.look()
            self.touch(seen["buttons"][0])
        raise AssertionError(f"nothing is asked after {seen['said'][-3:]}")

    def choose(self, label):
        """Turn pages to the item whose label starts so, and tap it: in a list, twice."""
        seen = self.until_asked()
        if seen["field"]:
            self.page.fill("#controls input", label)
            return self.touch(seen["buttons"][0])
        for _ in range(12):
            button = next(button for button in seen["buttons"] if button["label"].startswith(label))
            if not button["shown"]:
                self.touch(next(button for button in seen["buttons"] if button["label"].startswith("More (")))
            else:
                self.page.evaluate("() => { window.asked = document.querySelector('#controls button'); }")
                self.touch(button)
                if not self.page.evaluate("() => window.asked.isConnected"):
                    return None
            seen = self.look()
        raise AssertionError(f"{label} cannot be chosen among {self.labels()}")

    def pick(self, *labels):
        for label in labels:
            self.choose(label)
        return self

    def settle(self):
        """Until every picture is drawn."""
        for _ in range(300):
            self.page.evaluate(f"() => {{ {(HURRY % 1).replace('+= 100', '+= 0')} }}") if self.hurry else None
            self.page.evaluate("() => { window.paintLatest?.(); window.paintLatest = null; }")
            if self.page.get_attribute("#picture", "aria-busy") == "false":
                return
            time.sleep(0.01)

    def python(self, code):
        """Run it in the page's own Python, where `host` is the game."""
        script = (
            "(code) => { duelkit.python.globals.set('host', duelkit.host); return duelkit.python.runPython(code); }"
        )
        return self.page.evaluate(script, code)

    def play_on(self, most=1000):
        """As a keen player would. Gives whether an ending came within so many choices."""
        for _ in range(most):
            seen = self.until_asked(or_ended=True)
            if seen["ended"]:
                return True
            if seen["kind"] == "live":
                self.run_chase()
            else:
                items = [button for button in seen["buttons"] if not button["label"].startswith("More (")]
                self.choose(max(items, key=partial(_appeal, is_keen=self.is_keen))["label"])
        return False

    def stored(self):
        return self.page.evaluate("() => ({ ...localStorage })")

    def run_chase(self):
        """By swipes and taps alone. It sees the track through the solver, as a player would through the picture."""
        self.python(_PILOT)
        while (moves := self.python("advice()")) != "over":
            for move in filter(None, moves.split(",")):
                if move in _SWIPES:
                    self.swipe(*_SWIPES[move])
                else:
                    button = next(button for button in self.look()["buttons"] if button["label"] == move)
                    self.page.touchscreen.tap(button["x"] + button["width"] / 2, button["y"] + button["height"] / 2)
            self.page.evaluate("() => { window.hurried += 30; for (const step of steps.splice(0)) step(hurried); }")
        self.wait(0.5)  # the next screen ignores a finger that has not let go


def _appeal(button, is_keen):
    damage = re.search(r"about (\d+)", button["about"])
    return (
        not button["refused"],
        button["label"] not in _LEAVING,
        (int(damage[1]) if is_keen else 1 / (1 + int(damage[1]))) if damage else 0,
    )


_LEAVING = (
    "Title screen",
    "Back",
    "RUN",
    "Menu",
    "Run",
    "Inventory",
    "Team",
    "Help",
    "Piles",
    "End turn",
    "Go on, endlessly",
    "Deck",
)
_SWIPES = {"left": (-1, 0), "right": (1, 0), "jump": (0, -1), "slide": (0, 1)}
_PILOT = """
from duelkit.games.dash.running.solver import Route
chase = host.snapshot.screen.live.chase
route, steered, landing = Route(chase.rows), -1, False

def advice():
    global steered, landing
    if not host.snapshot.screen.live:
        return "over"
    if steered == chase.next_row or chase.finished or chase.crash or not chase.time:
        return ""
    steered = chase.next_row
    lane, move = route.step(steered, chase.lane, landing)
    landing, moves = move is not None, [{-1: "left", 0: "", 1: "right"}[lane - chase.lane], move or ""]
    if (row := chase.signposted()) is not None:
        needs = chase.catalogue.sections[chase.row(row).section].needs
        able = [chase.fighter(card) for card in range(chase.cards) if needs in chase.fighter(card).derived.types]
        moves += [f"Lead with {able[0].name}"] if able and needs not in chase.leader.derived.types else []
    return ",".join(moves)
"""
