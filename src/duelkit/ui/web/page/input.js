// Passes keys, swipes and gamepads on to Python, by name. `shell/controls.py` decides what each of them means.
/** @import { CommandName, ScreenKind, SendEvent } from "./types.js" */
import { byId } from "./dom.js";

/**
 * What the listeners need of the rest of the page.
 * @typedef {object} InputContext
 * @property {SendEvent} sendEvent
 * @property {(isTouch: boolean) => void} setTouch is told whether the latest input was a touch
 * @property {() => ScreenKind | undefined} screenKind
 */

/** @type {Record<string, string>} the desktop's names for the keys that a browser names otherwise */
const KEY_NAMES = {
  enter: "return",
  " ": "space",
  arrowup: "up",
  arrowdown: "down",
  arrowleft: "left",
  arrowright: "right",
};
const BROWSER_KEYS = /^(tab|f\d+|shift|control|alt|meta)$/;
const LETTER_OR_DIGIT_CODE = /^(?:Key|Digit)(.)$/;

// In the order of the standard gamepad layout.
const PAD_BUTTON_NAMES = [
  "a",
  "b",
  "x",
  "y",
  "left shoulder",
  "right shoulder",
  "left trigger",
  "right trigger",
  "back",
  "start",
  "left stick",
  "right stick",
  "dpad up",
  "dpad down",
  "dpad left",
  "dpad right",
];
const STICK_STEPS = 10; // a stick's position is sent again only when it has moved by a tenth

const MIN_SWIPE_PIXELS = 22;
const PIXELS_PER_SCROLL_STEP = 50;
const MIN_MS_BETWEEN_WHEEL_STEPS = 80;
const TOUCH_LAYOUT_DELAY_MS = 50;
const RIGHT_MOUSE_BUTTON = 2;

/**
 * Returns whether an event happened inside an element that matches a selector.
 * @param {Event} event
 * @param {string} selector
 */
function isWithin(event, selector) {
  return event.target instanceof Element && event.target.closest(selector) !== null;
}

/**
 * Returns whether a key is meant for the game, and not for the browser or for one of the page's own elements.
 * @param {KeyboardEvent} event
 * @param {string} key in lower case
 */
function isForGame(event, key) {
  if (event.ctrlKey || event.metaKey || event.altKey || BROWSER_KEYS.test(key)) return false;
  if (isWithin(event, "dialog")) return false;
  return key === "escape" || !isWithin(event, "form, nav, a");
}

/**
 * Sends each press of a key that is meant for the game, and every release, so that no key is left held.
 * The browser's own repeats are not sent, since Python repeats a held key itself.
 * @param {InputContext} input
 */
export function listenToKeyboard({ sendEvent, setTouch }) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isDown = event.type === "keydown";
    const key = (event.key ?? "").toLowerCase();
    if (isDown && event.repeat && key === "enter") event.preventDefault(); // or a held key would submit a form
    if (isForGame(event, key)) event.preventDefault();
    else if (isDown) return;

    if (isDown) setTouch(false);
    if (event.repeat) return;
    // What this key would type on a US keyboard, so that the default controls work on any layout.
    const usName = LETTER_OR_DIGIT_CODE.exec(event.code)?.[1].toLowerCase() ?? "";
    sendEvent({ type: "key", code: event.code || key, name: KEY_NAMES[key] ?? key, usName, isDown });
  }
  addEventListener("keydown", onKey);
  addEventListener("keyup", onKey);
}

/**
 * Tells the game when the player leaves its window or its tab.
 * @param {InputContext} input
 */
export function listenForBlur({ sendEvent }) {
  addEventListener("blur", () => sendEvent({ type: "blur" }));
  document.addEventListener("visibilitychange", () => sendEvent({ type: "blur" }));
}

/**
 * Returns the direction in which a swipe mostly went.
 * @param {number} dx
 * @param {number} dy
 * @returns {CommandName}
 */
function swipeDirection(dx, dy) {
  if (Math.abs(dx) > Math.abs(dy)) return dx > 0 ? "right" : "left";
  return dy > 0 ? "down" : "up";
}

/**
 * Turns a drag into one swipe in a game that runs in real time, and into steps of scrolling on a page of text.
 * @param {InputContext} input
 */
function listenToDrags({ sendEvent, screenKind }) {
  /** @type {Map<number, { x: number, y: number }>} where each pointer's drag began, or last scrolled a step */
  const origins = new Map();
  let hasScrolled = false;

  addEventListener("pointerdown", (event) => {
    hasScrolled = false;
    const isOnAControl = isWithin(event, "button:not(.continue), dialog");
    if (!isOnAControl) origins.set(event.pointerId, { x: event.clientX, y: event.clientY });
  });
  addEventListener("pointermove", (event) => {
    const origin = origins.get(event.pointerId);
    if (!origin) return;
    const dx = event.clientX - origin.x;
    const dy = event.clientY - origin.y;
    if (screenKind() === "live" && Math.hypot(dx, dy) > MIN_SWIPE_PIXELS) {
      origins.delete(event.pointerId);
      sendEvent({ type: "command", name: swipeDirection(dx, dy) });
    } else if (screenKind() === "page" && Math.abs(dy) > PIXELS_PER_SCROLL_STEP) {
      origins.set(event.pointerId, { x: event.clientX, y: event.clientY });
      hasScrolled = true;
      sendEvent({ type: "command", name: dy > 0 ? "up" : "down" }); // the text follows the finger
    }
  });
  addEventListener("pointerup", (event) => origins.delete(event.pointerId));
  addEventListener("pointercancel", (event) => origins.delete(event.pointerId));

  // A drag ends in a click, which would close the page that it has just scrolled.
  const swallowClickAfterScroll = (/** @type {MouseEvent} */ click) => {
    if (hasScrolled) click.stopPropagation();
  };
  addEventListener("click", swallowClickAfterScroll, { capture: true });
}

/**
 * Makes a right click on the picture go back, in place of the browser's menu.
 * @param {InputContext} input
 */
function listenToRightClicks({ sendEvent }) {
  byId("stage").addEventListener("contextmenu", (event) => {
    if (isWithin(event, "input, a")) return;
    event.preventDefault();
    // A long touch asks for the menu too, but is no reason to go back.
    if (event.button === RIGHT_MOUSE_BUTTON) sendEvent({ type: "command", name: "back" });
  });
}

/**
 * Makes the wheel scroll a page of text. With Ctrl held, it still zooms the browser.
 * @param {InputContext} input
 */
function listenToWheel({ sendEvent, screenKind }) {
  let lastStepTime = 0;
  /** @param {WheelEvent} event */
  function onWheel(event) {
    if (event.ctrlKey || screenKind() !== "page") return;
    event.preventDefault();
    if (!event.deltaY || event.timeStamp - lastStepTime < MIN_MS_BETWEEN_WHEEL_STEPS) return;
    lastStepTime = event.timeStamp;
    sendEvent({ type: "command", name: event.deltaY > 0 ? "down" : "up" });
  }
  byId("stage").addEventListener("wheel", onWheel, { passive: false });
}

/**
 * Listens for what a mouse or a finger does besides pressing buttons, which `overlay.js` sees to.
 * @param {InputContext} input
 */
export function listenToPointers(input) {
  listenToDrags(input);
  listenToRightClicks(input);
  listenToWheel(input);
  // The layout changes only once the tap is over, or it would move the button from under the finger.
  addEventListener("pointerup", (event) => {
    if (event.pointerType === "touch") setTimeout(() => input.setTouch(true), TOUCH_LAYOUT_DELAY_MS);
  });
}

/** Returns the gamepads that are plugged in. A page in a frame, or one that is not secure, may be allowed none. */
function connectedPads() {
  try {
    return navigator.getGamepads().filter((pad) => pad !== null);
  } catch {
    return [];
  }
}

/** Sends the changes in gamepads' buttons and left sticks. These raise no events, so `poll` is called in each frame. */
export class Gamepads {
  /** @param {InputContext} input */
  constructor(input) {
    this.input = input;
    /** @type {Map<string, number>} of each button and axis */
    this.lastValues = new Map();
    addEventListener("gamepaddisconnected", () => {
      this.lastValues.clear();
      input.sendEvent({ type: "blur" });
    });
  }

  /** Sends an event for each button and axis that has changed since the last call. */
  poll() {
    for (const pad of connectedPads()) {
      this.pollButtons(pad);
      this.pollLeftStick(pad);
    }
  }

  /** @param {Gamepad} pad */
  pollButtons(pad) {
    for (const [number, { pressed }] of pad.buttons.entries()) {
      if (this.recordChange(`${pad.index} button ${number}`, Number(pressed))) {
        const name = PAD_BUTTON_NAMES[number] ?? String(number);
        this.input.setTouch(false);
        this.input.sendEvent({ type: "padButton", pad: pad.index, name, isDown: pressed });
      }
    }
  }

  /** @param {Gamepad} pad */
  pollLeftStick(pad) {
    for (const [axis, value] of pad.axes.slice(0, 2).entries()) {
      if (this.recordChange(`${pad.index} axis ${axis}`, Math.round(value * STICK_STEPS))) {
        this.input.sendEvent({ type: "padStick", pad: pad.index, axis, value });
      }
    }
  }

  /**
   * Records the value of a button or an axis, and returns whether that differs from the last.
   * @param {string} control
   * @param {number} value
   */
  recordChange(control, value) {
    const hasChanged = value !== (this.lastValues.get(control) ?? 0);
    if (hasChanged) this.lastValues.set(control, value);
    return hasChanged;
  }
}
