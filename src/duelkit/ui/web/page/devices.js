// Keys, swipes and gamepads, passed on by name. What they mean is decided in `shell/controls.py`.
/** @import { Send } from "./types.js" */
import { byId } from "./dom.js";

/** @type {Record<string, string>} */
const KEY_NAMES = {
  enter: "return",
  " ": "space",
  arrowup: "up",
  arrowdown: "down",
  arrowleft: "left",
  arrowright: "right",
};
const PAD_BUTTONS = `a,b,x,y,left shoulder,right shoulder,left trigger,right trigger,back,start,left stick,right stick,\
dpad up,dpad down,dpad left,dpad right`.split(",");
const SWIPE = 22; // CSS pixels
const SCROLL_STEP = 50;

/**
 * @param {Send} send
 * @param {(touch: boolean) => void} used is told whether the latest input was a touch
 */
export function listenToKeys(send, used) {
  /** @param {KeyboardEvent} event */
  const pass = (event) => {
    const down = event.type === "keydown";
    const target = /** @type {HTMLElement} */ (event.target);
    const typed = (event.key ?? "").toLowerCase();
    const isThePages = target.closest?.("dialog") || (target.closest?.("form, nav, a") && typed !== "escape");
    const isTheBrowsers =
      event.ctrlKey || event.metaKey || event.altKey || /^(tab|f\d+|shift|control|alt|meta)$/.test(typed);
    if (down && event.repeat && typed === "enter") event.preventDefault(); // or a held key would submit a form
    if (down && (isThePages || isTheBrowsers)) return;
    if (!(isThePages || isTheBrowsers)) event.preventDefault();
    if (down) used(false);
    const onUsKeyboard = /^(?:Key|Digit)(.)$/.exec(event.code)?.[1].toLowerCase() ?? "";
    if (!event.repeat) send(["key", event.code || typed, KEY_NAMES[typed] ?? typed, onUsKeyboard, down]);
  };
  addEventListener("keydown", pass);
  addEventListener("keyup", pass);
}

/**
 * @param {Send} send
 * @param {(touch: boolean) => void} used
 * @param {() => string | undefined} screenKind
 */
export function listenToPointers(send, used, screenKind) {
  /** @type {Map<number, { x: number, y: number }>} where each swipe began */
  const starts = new Map();
  let wheelTime = 0;
  let scrolled = false;
  addEventListener("pointerdown", (event) => {
    scrolled = false;
    const isOnAControl = /** @type {HTMLElement} */ (event.target).closest("button:not(.whole), dialog");
    if (!isOnAControl) starts.set(event.pointerId, { x: event.clientX, y: event.clientY });
  });
  addEventListener("pointermove", (event) => {
    const start = starts.get(event.pointerId);
    if (!start) return;
    const [across, down] = [event.clientX - start.x, event.clientY - start.y];
    if (screenKind() === "live" && Math.hypot(across, down) > SWIPE) {
      starts.delete(event.pointerId);
      send(["press", Math.abs(across) > Math.abs(down) ? (across > 0 ? "right" : "left") : down > 0 ? "down" : "up"]);
    } else if (screenKind() === "page" && Math.abs(down) > SCROLL_STEP) {
      starts.set(event.pointerId, { x: event.clientX, y: event.clientY });
      scrolled = true;
      send(["press", down > 0 ? "up" : "down"]);
    }
  });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, (event) => starts.delete(/** @type {PointerEvent} */ (event).pointerId));
  }
  addEventListener("click", (event) => scrolled && event.stopPropagation(), { capture: true });
  // Only once the tap is over, since the layout for a finger would move the button from under it.
  addEventListener("pointerup", (event) => event.pointerType === "touch" && setTimeout(() => used(true), 50));
  const stage = byId("stage");
  stage.addEventListener("contextmenu", (event) => {
    if (/** @type {HTMLElement} */ (event.target).closest("input, a")) return;
    event.preventDefault();
    if (event.button === 2) send(["press", "back"]);
  });
  const onWheel = (/** @type {WheelEvent} */ event) => {
    if (event.ctrlKey || screenKind() !== "page") return;
    event.preventDefault();
    if (!event.deltaY || event.timeStamp - wheelTime < 80) return;
    wheelTime = event.timeStamp;
    send(["press", event.deltaY > 0 ? "down" : "up"]);
  };
  stage.addEventListener("wheel", onWheel, { passive: false });
}

/**
 * Gives the function to call in each frame, since pads have no events of their own.
 * @param {Send} send
 * @param {(touch: boolean) => void} used
 */
export function listenToPads(send, used) {
  /** @type {Map<string, number>} */
  const last = new Map();
  /**
   * @param {string} key
   * @param {number} value
   */
  const changed = (key, value) => value !== (last.get(key) ?? 0) && last.set(key, value);
  addEventListener("gamepaddisconnected", () => {
    last.clear();
    send(["blur"]);
  });
  return () => {
    /** @type {(Gamepad | null)[]} */
    let pads = [];
    try {
      pads = navigator.getGamepads();
    } catch {
      // A frame, or a page that is not secure, may be allowed none.
    }
    for (const pad of pads) {
      if (!pad) continue;
      for (const [number, { pressed }] of pad.buttons.entries()) {
        if (!changed(`${pad.index} button ${number}`, Number(pressed))) continue;
        used(false);
        send(["button", pad.index, PAD_BUTTONS[number] ?? String(number), pressed]);
      }
      for (const [axis, value] of pad.axes.slice(0, 2).entries()) {
        if (changed(`${pad.index} axis ${axis}`, Math.round(value * 10))) send(["stick", pad.index, axis, value]);
      }
    }
  };
}
