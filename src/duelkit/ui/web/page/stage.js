// Fits the picture to the window, at the screen's own pixels, beside the rail of the page's buttons.
/** @import { Send } from "./types.js" */
import { byId } from "./dom.js";
import { HEIGHT, WIDTH } from "./painter.js";

const NARROWEST = 520; // CSS pixels; upright and narrower than this, it asks to be turned
const RAIL_REST = 2500;

export class Stage {
  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("picture"));
    this.touch = matchMedia("(pointer: coarse)").matches;
    this.scale = 1;
    this.pixels = [WIDTH, HEIGHT];
    this.upright = false;
    this.shape = "";
    this.restTimer = 0;
    addEventListener("mousemove", () => this.wakeRail());
    this.fit();
  }

  /** @param {boolean} touch */
  setTouch(touch) {
    this.touch = touch;
  }

  /** With a mouse the rail lies over the picture, so it fades while the mouse is still. */
  wakeRail() {
    const { classList } = byId("rail");
    classList.remove("resting");
    clearTimeout(this.restTimer);
    this.restTimer = setTimeout(() => classList.toggle("resting", !this.touch), RAIL_REST);
  }

  /** Called in each frame, which catches a change of zoom or of monitor too. */
  fit() {
    // On a phone that has just been turned, the window's own size still stretches to the old picture.
    const { clientWidth: wide, clientHeight: tall } = document.documentElement;
    const shape = `${wide} ${tall} ${devicePixelRatio} ${this.touch}`;
    // A phone's keyboard takes half of the window, and the picture should not shrink behind it.
    const isTyping =
      this.touch && document.activeElement instanceof HTMLInputElement && this.shape.startsWith(`${wide} `);
    if (shape === this.shape || isTyping) return;
    this.shape = shape;
    const notch = Number.parseFloat(getComputedStyle(byId("rail")).right) || 4;
    const room = wide - (this.touch ? 48 + notch : 0);
    this.scale = Math.max(0.01, Math.min(room / WIDTH, tall / HEIGHT));
    const [width, height] = [WIDTH, HEIGHT].map((size) =>
      Math.max(1, Math.round(size * this.scale * devicePixelRatio)),
    );
    this.pixels = [width, height];
    const left = Math.min((wide - WIDTH * this.scale) / 2, room - WIDTH * this.scale) * devicePixelRatio;
    const box = { left, top: (tall * devicePixelRatio - height) / 2, width, height };
    const { style } = byId("stage");
    for (const [side, pixels] of Object.entries(box))
      style.setProperty(side, `${Math.round(pixels) / devicePixelRatio}px`);
    style.setProperty("--scale", String(this.scale));
    this.upright = this.touch && tall > wide && wide < NARROWEST;
    document.body.classList.toggle("upright", this.upright);
    this.send(["device", this.touch, this.scale]);
    if (this.upright) this.send(["blur"]);
    this.wakeRail();
  }
}
