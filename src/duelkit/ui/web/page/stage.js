// The stage is the element that holds the game's picture and its controls. This fits it to the window.
/** @import { PixelSize, SendEvent } from "./types.js" */
import { HEIGHT, WIDTH } from "./dimensions.js";
import { byId } from "./dom.js";

// In CSS pixels.
const MIN_PORTRAIT_WIDTH = 520; // on a touch screen that is upright and narrower than this, the game asks to be turned
const TOOLBAR_WIDTH = 48;
const DEFAULT_TOOLBAR_MARGIN = 4;

const MIN_SCALE = 0.01;
const TOOLBAR_IDLE_MS = 2500;

/**
 * What the stage's layout depends on. The sizes are in CSS pixels.
 * @typedef {{ width: number, height: number, pixelRatio: number, isTouch: boolean }} Viewport
 */

/** Keeps the picture as large as the window allows, and on whole pixels of the screen, so that it is sharp. */
export class Stage {
  /** @param {SendEvent} sendEvent */
  constructor(sendEvent) {
    this.sendEvent = sendEvent;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("picture"));
    this.isTouch = matchMedia("(pointer: coarse)").matches;
    /** The CSS pixels in one unit of a draw list. */
    this.scale = 1;
    /** @type {PixelSize} in the screen's own pixels */
    this.pixelSize = { width: WIDTH, height: HEIGHT };
    /** Whether a phone is being held upright, so that the game waits for it to be turned. */
    this.needsRotating = false;
    /** @type {Viewport | null} the one that the stage was last fitted to */
    this.viewport = null;
    this.toolbarTimer = 0;
    addEventListener("mousemove", () => this.revealToolbar());
    this.fitToWindow();
  }

  /**
   * Notes whether the player's latest input was a touch. The layout follows in the next frame.
   * @param {boolean} isTouch
   */
  setTouch(isTouch) {
    this.isTouch = isTouch;
  }

  /**
   * Marks the picture as unfinished, or as finished.
   * @param {boolean} isBusy
   */
  setBusy(isBusy) {
    if (this.canvas.ariaBusy !== String(isBusy)) this.canvas.ariaBusy = String(isBusy);
  }

  /** Shows the toolbar. With a mouse it lies over the picture, so it fades again once the mouse has been still. */
  revealToolbar() {
    const { classList } = byId("toolbar");
    classList.remove("idle");
    clearTimeout(this.toolbarTimer);
    this.toolbarTimer = setTimeout(() => classList.toggle("idle", !this.isTouch), TOOLBAR_IDLE_MS);
  }

  /** Lays the stage out again if the window has changed. Called in each frame, it catches a new zoom or monitor too. */
  fitToWindow() {
    // Not `innerWidth`: on a phone that has just been turned, that still stretches to hold the old picture.
    const { clientWidth, clientHeight } = document.documentElement;
    const viewport = { width: clientWidth, height: clientHeight, pixelRatio: devicePixelRatio, isTouch: this.isTouch };
    if (!this.needsLayout(viewport)) return;
    this.viewport = viewport;
    this.layOut(viewport);

    this.needsRotating = this.isTouch && clientHeight > clientWidth && clientWidth < MIN_PORTRAIT_WIDTH;
    document.body.classList.toggle("needs-rotating", this.needsRotating);
    this.sendEvent({ type: "device", touch: this.isTouch, scale: this.scale });
    if (this.needsRotating) this.sendEvent({ type: "blur" });
    this.revealToolbar();
  }

  /**
   * Returns whether the viewport has changed in a way that the stage should follow.
   * @param {Viewport} viewport
   */
  needsLayout(viewport) {
    const previous = this.viewport;
    if (!previous || viewport.width !== previous.width) return true;
    // A phone's keyboard takes half of the window's height, and the picture should not shrink behind it.
    const isTyping = viewport.isTouch && document.activeElement instanceof HTMLInputElement;
    if (isTyping) return false;
    return (
      viewport.height !== previous.height ||
      viewport.pixelRatio !== previous.pixelRatio ||
      viewport.isTouch !== previous.isTouch
    );
  }

  /**
   * Scales the stage and centres it. On a touch screen it also keeps clear of the toolbar, at the right.
   * @param {Viewport} viewport
   */
  layOut({ width, height, pixelRatio, isTouch }) {
    // The toolbar's margin grows to clear a phone's notch.
    const toolbarMargin = Number.parseFloat(getComputedStyle(byId("toolbar")).right) || DEFAULT_TOOLBAR_MARGIN;
    const freeWidth = isTouch ? width - (TOOLBAR_WIDTH + toolbarMargin) : width;
    this.scale = Math.max(MIN_SCALE, Math.min(freeWidth / WIDTH, height / HEIGHT));
    this.pixelSize = {
      width: Math.max(1, Math.round(WIDTH * this.scale * pixelRatio)),
      height: Math.max(1, Math.round(HEIGHT * this.scale * pixelRatio)),
    };

    const stageWidth = WIDTH * this.scale;
    const left = Math.min((width - stageWidth) / 2, freeWidth - stageWidth);
    const toCss = (/** @type {number} */ screenPixels) => `${Math.round(screenPixels) / pixelRatio}px`;
    const { style } = byId("stage");
    style.left = toCss(left * pixelRatio);
    style.top = toCss((height * pixelRatio - this.pixelSize.height) / 2);
    style.width = toCss(this.pixelSize.width);
    style.height = toCss(this.pixelSize.height);
    style.setProperty("--scale", String(this.scale));
  }
}
