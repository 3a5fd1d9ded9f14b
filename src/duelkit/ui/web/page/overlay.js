// Lays real elements over the picture: invisible buttons, a text field, and words for a screen reader.
/** @import { Answer, Area, MenuItem, ScreenState, SendEvent } from "./types.js" */
import { HEIGHT, WIDTH } from "./dimensions.js";
import { byId, createElement, isFromPointer } from "./dom.js";
import { tr } from "./words.js";

const LONG_PRESS_MS = 500; // a finger that stays longer is reading about an item, and not choosing it
const OLD_ANNOUNCEMENTS_KEPT = 40;

/**
 * Lays an element over an area of the picture. With no area, as for an item on another page of its menu, the element is
 * hidden from sight but is still there for a screen reader.
 * @param {HTMLElement} element
 * @param {Area | null} area
 */
function placeOver(element, area) {
  element.classList.toggle("visually-hidden", area === null);
  element.style.left = area ? `${(100 * area.x) / WIDTH}%` : "";
  element.style.top = area ? `${(100 * area.y) / HEIGHT}%` : "";
  element.style.width = area ? `${(100 * area.width) / WIDTH}%` : "";
  element.style.height = area ? `${(100 * area.height) / HEIGHT}%` : "";
}

/** @param {string[]} lines */
function createParagraphs(lines) {
  return lines.map((line) => createElement("p", { textContent: line }));
}

/**
 * Has a screen reader say these lines, by adding them to the page's log.
 * @param {string[]} lines
 */
export function announce(lines) {
  const log = byId("announcements");
  log.append(...createParagraphs(lines));
  while (log.childElementCount > OLD_ANNOUNCEMENTS_KEPT + lines.length) log.firstElementChild?.remove();
}

/** The elements through which the player answers the current screen. */
export class Overlay {
  /** @param {SendEvent} sendEvent */
  constructor(sendEvent) {
    this.sendEvent = sendEvent;
    this.root = byId("controls");
    /** @type {ScreenState | null} the screen that the elements are for */
    this.screen = null;
    /** @type {HTMLButtonElement[]} */
    this.itemButtons = [];
    /** @type {HTMLButtonElement[]} */
    this.extraButtons = [];
    /** Covers the whole picture while a message or a page waits to be read. */
    this.continueButton = createElement("button", { type: "button", className: "continue" });
    this.continueButton.onclick = () => this.sendAnswer({ type: "continue" });
  }

  /**
   * Sends Python an answer to the screen that is showing.
   * @param {Answer} answer
   */
  sendAnswer(answer) {
    if (this.screen) this.sendEvent({ type: "answer", screenNumber: this.screen.screenNumber, answer });
  }

  /**
   * Builds the elements for a new screen, or moves those that are there. The focus follows the menu's cursor.
   * @param {ScreenState} screen
   */
  show(screen) {
    const previous = this.screen;
    const isNewScreen = previous?.screenNumber !== screen.screenNumber || previous.kind !== screen.kind;
    // This is noted first, since rebuilding drops the focus. It is never taken from the toolbar or the dialog.
    const hadFocus = document.activeElement === document.body || this.root.contains(document.activeElement);
    this.screen = screen;
    this.continueButton.textContent = tr("Continue");
    if (isNewScreen) this.rebuild(screen);

    for (const [index, item] of screen.items.entries()) placeOver(this.itemButtons[index], item.area);
    this.updateExtraButtons(screen);
    const form = this.root.querySelector("form");
    if (form && screen.textInput) placeOver(form, screen.textInput.area);

    const hasCursorMoved = isNewScreen || previous.cursor !== screen.cursor;
    if (hasCursorMoved && hadFocus && document.hasFocus()) {
      const current = this.itemButtons[screen.cursor] ?? form?.querySelector("input") ?? this.continueButton;
      current.focus({ preventScroll: true });
    }
  }

  /**
   * Replaces the last screen's elements with those of a new one.
   * @param {ScreenState} screen
   */
  rebuild(screen) {
    this.itemButtons = screen.items.map((item, index) => this.createItemButton(item, index));
    this.extraButtons = [];
    /** @type {HTMLElement[]} */
    const elements = [...this.itemButtons];
    if (screen.textInput) elements.push(this.createTextForm(screen.prompt, screen.textInput.maxLength));

    const waitsToContinue = screen.kind === "message" || screen.kind === "page";
    if (!waitsToContinue) {
      this.root.replaceChildren(...elements);
    } else if (!this.continueButton.isConnected) {
      // Once it is there, the button stays from one message to the next, so a screen reader does not name it at each.
      this.root.replaceChildren(this.continueButton, ...elements);
    }
    this.root.dataset.kind = screen.kind;
    this.root.setAttribute("aria-label", screen.kind === "asking" ? screen.prompt : "");
    byId("scene-description").replaceChildren(...createParagraphs(screen.sceneDescription));
  }

  /**
   * Moves the menu's cursor to an item, unless it is there already.
   * @param {number} index
   */
  moveCursorTo(index) {
    if (this.screen?.cursor !== index) this.sendAnswer({ type: "item", index, pick: false });
  }

  /**
   * Creates the button for a menu item. Hovering, focusing or touching it moves the cursor there, and a click picks it.
   * A touch does not pick it if the finger stays long, or if it is the first on an item that needs two taps.
   * @param {MenuItem} item
   * @param {number} index
   */
  createItemButton(item, index) {
    const button = createElement("button", { type: "button", textContent: item.label });
    if (item.description) button.setAttribute("aria-description", item.description);
    if (item.isRefused) button.setAttribute("aria-disabled", "true");

    /** @type {{ startTime: number, isFirstOfTwo: boolean } | null} the touch that the next click will come from */
    let touch = null;
    const isOnlyReading = (/** @type {MouseEvent} */ click) => {
      if (!touch || !isFromPointer(click)) return false;
      return touch.isFirstOfTwo || click.timeStamp - touch.startTime > LONG_PRESS_MS;
    };

    button.onfocus = () => this.moveCursorTo(index);
    button.onpointermove = (event) => {
      const isMoreThanATremble = Math.hypot(event.movementX, event.movementY) > 1;
      if (event.pointerType === "mouse" && isMoreThanATremble) this.moveCursorTo(index);
    };
    button.onpointerdown = (event) => {
      const isFirstOfTwo = item.needsTwoTaps && this.screen?.cursor !== index;
      touch = event.pointerType === "mouse" ? null : { startTime: event.timeStamp, isFirstOfTwo };
      this.moveCursorTo(index);
    };
    button.onclick = (click) => {
      if (!isOnlyReading(click)) this.sendAnswer({ type: "item", index, pick: true });
      touch = null;
    };
    return button;
  }

  /**
   * Adds, removes, relabels and moves the buttons that are not menu items. These may change while a screen lasts.
   * @param {ScreenState} screen
   */
  updateExtraButtons(screen) {
    const surplus = this.extraButtons.splice(screen.extraButtons.length);
    for (const button of surplus) button.remove();
    for (const [index, { label, area }] of screen.extraButtons.entries()) {
      this.extraButtons[index] ??= this.root.appendChild(this.createExtraButton(index, screen));
      this.extraButtons[index].textContent = label;
      placeOver(this.extraButtons[index], area);
    }
  }

  /**
   * Creates a button that is not a menu item. In a game that runs in real time, it acts as soon as it is touched,
   * since waiting for the finger to lift would be too late.
   * @param {number} index
   * @param {ScreenState} screen
   */
  createExtraButton(index, screen) {
    const button = createElement("button", { type: "button" });
    const press = () => this.sendAnswer({ type: "extraButton", index });
    if (screen.kind === "live") {
      button.onpointerdown = press;
      button.onclick = (click) => {
        if (!isFromPointer(click)) press(); // a screen reader's press is a click alone
      };
    } else {
      button.onclick = press;
    }
    return button;
  }

  /**
   * Creates a field for a line of text, with a button that submits it.
   * @param {string} prompt
   * @param {number} maxLength
   */
  createTextForm(prompt, maxLength) {
    const input = createElement("input", { maxLength, autocomplete: "off", spellcheck: false, enterKeyHint: "done" });
    input.setAttribute("aria-label", prompt);
    const form = createElement("form");
    form.append(input, createElement("button", { type: "submit", textContent: tr("OK") }));
    form.onsubmit = (event) => {
      event.preventDefault();
      this.sendAnswer({ type: "text", text: input.value });
    };
    return form;
  }
}
