"""Serves exported sites on 127.0.0.1, and plays them in Chromium as a person with a phone would."""

import os
import shutil
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

# Arguments for `browser.new_context`.
PHONE = {"viewport": {"width": 844, "height": 390}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
TIMEOUT_MS = 120_000

_GZIP_SIGNATURE = b"\x1f\x8b"
_CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
_CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_MIN_BUTTON_PIXELS = 44
_MANUAL_FRAME_MS = 100
_MAX_MESSAGES = 400
_MAX_TAPS_FOR_A_CHOICE = 12
_MAX_PAINT_CHECKS = 300


class QuietHandler(SimpleHTTPRequestHandler):
    """Serves a folder with no special headers, and notes each request on its server instead of printing it."""

    def log_message(self, *arguments):
        pass

    def do_GET(self):
        self.server.requested_paths.append(self.path)
        super().do_GET()


class ItchIoHandler(QuietHandler):
    """As itch.io does, it declares any file that starts like gzip to be gzip-encoded, whatever its name."""

    def end_headers(self):
        file = Path(self.translate_path(self.path))
        if file.is_file() and file.read_bytes().startswith(_GZIP_SIGNATURE):
            self.send_header("Content-Encoding", "gzip")
        super().end_headers()


class SiteServer(ThreadingHTTPServer):
    """A server for a folder, on a free port of this machine. Its `url` ends in a slash."""

    def __init__(self, folder, handler):
        super().__init__(("127.0.0.1", 0), partial(handler, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.requested_paths = []

    def handle_error(self, request, client_address):
        """Say nothing of a page that is closed in the middle of a download."""


@contextmanager
def serving(folder, handler=QuietHandler):
    """Run a `SiteServer` on another thread, and yield it."""
    with SiteServer(folder, handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def _find_chromium():
    """Return the path of the browser that DUELKIT_BROWSER names, or else of the first Chromium on the PATH."""
    candidates = [os.environ.get("DUELKIT_BROWSER"), *(shutil.which(name) for name in _CHROMIUM_NAMES)]
    path = next((path for path in candidates if path), None)
    assert path, "these tests need Chromium: put it on the PATH, or name it in DUELKIT_BROWSER"
    return path


@contextmanager
def chromium():
    """Start this machine's Chromium, and yield it as a Playwright browser."""
    from playwright.sync_api import sync_playwright

    path = _find_chromium()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_CHROMIUM_FLAGS)
        with browser:
            yield browser


# With this, frames come only when a test asks for them, so it plays many times faster than a person could.
_INSTALL_MANUAL_CLOCK = """(() => {
  const callbacks = [];
  let time = 1e7;
  window.requestAnimationFrame = (callback) => callbacks.push(callback);
  window.runFrame = (milliseconds) => {
    time += milliseconds;
    for (const callback of callbacks.splice(0)) callback(time);
  };

  // Painting in software is most of the cost, so most frames are held back until a test looks at the picture.
  const PAINT_EVERY = 40;
  const postMessage = Worker.prototype.postMessage;
  let frameCount = 0;
  let sendHeldFrame = null;
  window.paintLatestFrame = () => {
    sendHeldFrame?.();
    sendHeldFrame = null;
  };
  Worker.prototype.postMessage = function (message, ...rest) {
    const send = () => postMessage.call(this, message, ...rest);
    if (message?.type !== "frame") {
      send();
      return;
    }
    sendHeldFrame = send;
    if (frameCount++ % PAINT_EVERY === 0) paintLatestFrame();
  };
})()"""
_RUN_FRAMES = "(durations) => { for (const milliseconds of durations) runFrame(milliseconds); }"
_HAS_STARTED_OR_FAILED = "() => window.duelkit || document.querySelector('#message').textContent"
_RUN_PYTHON = """(code) => {
  duelkit.python.globals.set('host', duelkit.host);
  return duelkit.python.runPython(code);
}"""
_READ_PAGE = """() => ({
  kind: document.querySelector('#controls').dataset.kind,
  buttons: [...document.querySelectorAll('#controls button')].map((button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    return {
      label: button.textContent,
      description: button.getAttribute('aria-description') ?? '',
      is_refused: button.hasAttribute('aria-disabled'),
      is_visible: !button.classList.contains('visually-hidden'),
      x, y, width, height,
    };
  }),
  has_text_field: document.querySelector('#controls input') !== null,
  announcements: [...document.querySelectorAll('#announcements p')].map((line) => line.textContent),
  has_ended: !document.querySelector('#run-link').hidden,
  failure: document.querySelector('#message').textContent,
})"""


class Button(NamedTuple):
    """One of the real buttons that lie over the picture. Its place is in CSS pixels."""

    label: str
    description: str
    is_refused: bool
    is_visible: bool  # it is not, if it is on another page of its menu
    x: float
    y: float
    width: float
    height: float

    @property
    def turns_page(self):
        """Whether it is the "More" button of a long menu."""
        return self.label.startswith("More (")


class PageState(NamedTuple):
    """What a screen reader could tell of the page at one moment."""

    kind: str  # live, page, asking or message
    buttons: list[Button]
    has_text_field: bool
    announcements: list[str]
    has_ended: bool  # a run or a battle is over, so the page offers a link to it

    def button(self, label):
        """Return the first button whose label starts with this."""
        return next(button for button in self.buttons if button.label.startswith(label))


class Phone:
    """A player who touches the screen, and reads only what a screen reader would.

    With `manual_clock`, the game's time passes only when the test calls `wait`. Without it, the game runs in real time.
    """

    def __init__(self, page, manual_clock=True):
        self.page = page
        self._has_manual_clock = manual_clock
        self._devtools = page.context.new_cdp_session(page)
        self._script_errors = []
        page.on("pageerror", lambda error: self._script_errors.append(str(error)))
        if self._has_manual_clock:
            page.add_init_script(_INSTALL_MANUAL_CLOCK)

    def open(self, url):
        """Go to a game's page, and wait until it has started or failed. Return this phone."""
        self.page.goto(url)
        self._wait_for_start()
        return self

    def reload(self):
        """Load the same page again, and wait until it has started or failed. Return this phone."""
        self.page.reload()
        self._wait_for_start()
        return self

    def _wait_for_start(self):
        self.page.wait_for_function(_HAS_STARTED_OR_FAILED, timeout=TIMEOUT_MS, polling=100)
        self.wait()

    def run_frames(self, *durations_ms):
        """Run a frame of each of these lengths. The clock must be the manual one."""
        self.page.evaluate(_RUN_FRAMES, list(durations_ms))

    def wait(self, seconds=0.1):
        """Let time pass in the game, and let the page's elements catch up with it."""
        if self._has_manual_clock:
            frame_count = max(1, round(seconds * 1000 / _MANUAL_FRAME_MS))
            durations = [_MANUAL_FRAME_MS] * frame_count
            self.run_frames(*durations, 0)  # one more, of no length, since the page's elements are a frame behind
        else:
            self.page.wait_for_timeout(seconds * 1000)
            for _ in range(3):  # however slow the frames are, a tap has then reached the buttons
                self.page.evaluate("() => new Promise(requestAnimationFrame)")

    def wait_until_painted(self):
        """Wait, with the game's clock stopped if it can be, until the frame is painted with all of its pictures."""
        for _ in range(_MAX_PAINT_CHECKS):
            if self._has_manual_clock:
                self.run_frames(0, 0)
                self.page.evaluate("() => paintLatestFrame()")
            if self.page.get_attribute("#picture", "aria-busy") == "false":
                return
            time.sleep(0.01)

    def read(self):
        """Return the page's state, having checked that neither a script nor the game has failed."""
        state = self.page.evaluate(_READ_PAGE)
        assert self._script_errors == []
        assert not state["failure"], state["failure"]
        return PageState(
            kind=state["kind"],
            buttons=[Button(**fields) for fields in state["buttons"]],
            has_text_field=state["has_text_field"],
            announcements=state["announcements"],
            has_ended=state["has_ended"],
        )

    def labels(self):
        """Return the labels of the screen's buttons."""
        return [button.label for button in self.read().buttons]

    def announced_text(self):
        """Return the latest lines that a screen reader was given, as one text."""
        return " ".join(self.read().announcements)

    def local_storage(self):
        """Return all that the page's site has in localStorage."""
        return self.page.evaluate("() => ({ ...localStorage })")

    def python(self, code):
        """Run code in the page's own Python, where `host` is the game's `Host`. Return its last expression's value."""
        return self.page.evaluate(_RUN_PYTHON, code)

    def tap(self, button):
        """Touch the middle of a button. No time passes."""
        self.page.touchscreen.tap(button.x + button.width / 2, button.y + button.height / 2)

    def press(self, button):
        """Check that a button is large enough for a finger, tap it, and wait for the game to respond."""
        assert min(button.width, button.height) >= _MIN_BUTTON_PIXELS, button
        self.tap(button)
        self.wait()

    def swipe(self, dx, dy):
        """Drag a finger by so many CSS pixels, from the middle of the screen."""
        for event, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
            point = {"x": 420 + dx * share, "y": 200 + dy * share}
            self._devtools.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": [point]})
        self._devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def until_asked(self, *, stop_at_ending=False):
        """Tap through the messages to the next screen that asks something or runs in real time. Return its state."""
        for _ in range(_MAX_MESSAGES):
            state = self.read()
            if stop_at_ending and state.has_ended:
                return state
            if state.kind in ("asking", "live"):
                self.wait(0.5 if state.kind == "asking" else 0.1)  # a menu ignores an answer that comes at once
                return self.read()
            self.press(state.buttons[0])
        raise AssertionError(f"nothing is asked after {state.announcements[-3:]}")

    def pick(self, *labels):
        """Answer the next questions in turn, each with the start of an item's label or a text. Return this phone."""
        for label in labels:
            state = self.until_asked()
            if state.has_text_field:
                self.page.fill("#controls input", label)
                self.press(state.buttons[0])
            else:
                self._pick_item(label, state)
        return self

    def _pick_item(self, label, state):
        """Turn pages to a menu's item, and tap it until the menu has gone. In a list, that takes two taps."""
        self.page.evaluate("() => { window.buttonOfMenu = document.querySelector('#controls button'); }")
        for _ in range(_MAX_TAPS_FOR_A_CHOICE):
            item = state.button(label)
            if item.is_visible:
                self.press(item)
                if not self.page.evaluate("() => window.buttonOfMenu.isConnected"):
                    return
            else:
                self.press(next(button for button in state.buttons if button.turns_page))
            state = self.read()
        raise AssertionError(f"{label} cannot be chosen among {self.labels()}")
