// The screen as real elements over the picture: buttons, a text field, and words for a screen reader.
/** @import { Controls, Rect, Send } from "./types.js" */
import { byId, make } from "./dom.js";
import { HEIGHT, WIDTH } from "./painter.js";
import { tr } from "./words.js";

const LONG_PRESS = 500; // ms, after which a finger is reading an item, and not choosing it
const KEPT_LINES = 40;

/**
 * @param {HTMLElement} element
 * @param {Rect | null} place
 */
function position(element, place) {
  element.classList.toggle("unseen", !place); // it is on another page of the menu, and still there for a screen reader
  const [x, y, width, height] = place ?? [];
  const shares = { left: [x, WIDTH], top: [y, HEIGHT], width: [width, WIDTH], height: [height, HEIGHT] };
  for (const [side, [value, whole = 1]] of Object.entries(shares)) {
    element.style.setProperty(side, value === undefined ? "" : `${(100 * value) / whole}%`);
  }
}

/** @param {string[]} lines */
export function announce(lines) {
  const log = byId("lines");
  log.append(...lines.map((line) => make("p", { textContent: line })));
  while (log.childElementCount > KEPT_LINES + lines.length) log.firstElementChild?.remove();
}

export class Overlay {
  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    this.root = byId("controls");
    /** @type {Controls | null} */
    this.now = null;
    /** @type {HTMLButtonElement[]} */
    this.items = [];
    /** @type {HTMLButtonElement[]} */
    this.others = [];
    this.onward = make("button", { type: "button", className: "whole" });
    this.onward.onclick = () => this.answer("continue");
  }

  /**
   * @param {string} what
   * @param {...(string | number | boolean)} more
   */
  answer(what, ...more) {
    if (this.now) this.send([what, this.now.screen, ...more]);
  }

  /** @param {Controls} controls */
  show(controls) {
    const before = this.now;
    const isNew = before?.screen !== controls.screen || before.kind !== controls.kind;
    const hadFocus = document.activeElement === document.body || this.root.contains(document.activeElement);
    this.now = controls;
    this.onward.textContent = tr("Continue");
    if (isNew) this.build(controls);
    for (const [index, item] of controls.items.entries()) position(this.items[index], item.place);
    this.showOthers(controls);
    const form = this.root.querySelector("form");
    if (form && controls.field) position(form, controls.field.place);
    const focus = this.items[controls.cursor] ?? form?.querySelector("input") ?? this.onward;
    const moved = isNew || before.cursor !== controls.cursor;
    if (moved && hadFocus && document.hasFocus()) focus.focus({ preventScroll: true });
  }

  /** @param {Controls} controls */
  build(controls) {
    this.items = controls.items.map((_, index) => this.item(controls, index));
    const field = controls.field ? [this.field(controls)] : [];
    const waits = controls.kind === "message" || controls.kind === "page";
    // The one Continue button stays from line to line, so that a screen reader does not name it at each.
    if (!(waits && this.onward.isConnected))
      this.root.replaceChildren(...(waits ? [this.onward] : []), ...this.items, ...field);
    this.others = [];
    this.root.dataset.kind = controls.kind;
    this.root.setAttribute("aria-label", controls.kind === "asking" ? controls.prompt : "");
    byId("board").replaceChildren(...controls.board.map((line) => make("p", { textContent: line })));
  }

  /**
   * A finger that comes down shows the item, and one that lifts soon chooses it.
   * @param {Controls} controls
   * @param {number} index
   */
  item(controls, index) {
    const { label, about, refused, needsALook } = controls.items[index];
    const button = make("button", { type: "button", textContent: label });
    if (about) button.setAttribute("aria-description", about);
    if (refused) button.setAttribute("aria-disabled", "true");
    const point = () => this.now?.cursor !== index && this.answer("item", index, false);
    /** @type {{ time: number, onlyLooks: boolean } | null} */
    let touch = null;
    button.onpointerdown = (event) => {
      const onlyLooks = needsALook && this.now?.cursor !== index;
      touch = event.pointerType === "mouse" ? null : { time: event.timeStamp, onlyLooks };
      point();
    };
    button.onpointermove = (event) => {
      if (event.pointerType === "mouse" && Math.hypot(event.movementX, event.movementY) > 1) point();
    };
    button.onfocus = point;
    button.onclick = (event) => {
      const looked = touch && event.detail > 0 && (touch.onlyLooks || event.timeStamp - touch.time > LONG_PRESS);
      touch = null;
      if (!looked) this.answer("item", index, true);
    };
    return button;
  }

  /** @param {Controls} controls */
  showOthers(controls) {
    for (const button of this.others.splice(controls.others.length)) button.remove();
    for (const [number, { label, place }] of controls.others.entries()) {
      if (!this.others[number]) {
        const button = make("button", { type: "button" });
        const isLive = controls.kind === "live"; // there, waiting for the finger to lift would be too late
        button.addEventListener(isLive ? "pointerdown" : "click", () => this.answer("other", number));
        // A screen reader's press is a click alone.
        if (isLive) button.addEventListener("click", (event) => event.detail || this.answer("other", number));
        this.others[number] = this.root.appendChild(button);
      }
      this.others[number].textContent = label;
      position(this.others[number], place);
    }
  }

  /** @param {Controls} controls */
  field({ prompt, field }) {
    const input = make("input", {
      maxLength: field?.longest,
      autocomplete: "off",
      spellcheck: false,
      enterKeyHint: "done",
    });
    input.setAttribute("aria-label", prompt);
    const form = make("form", {});
    form.append(input, make("button", { type: "submit", textContent: tr("OK") }));
    form.onsubmit = (event) => {
      event.preventDefault();
      this.answer("text", input.value);
    };
    return form;
  }
}
