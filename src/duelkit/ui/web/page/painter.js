// Paints a draw list, whose space is 1280 by 720, at the canvas's own size. The shapes are those of `draw/shapes.py`.
/** @import { Rect, Shape } from "./types.js" */
import { Pictures } from "./pictures.js";

export const WIDTH = 1280;
export const HEIGHT = 720;
const BASELINE = 0.35; // below the middle of a line, as a share of the size

/**
 * @param {number} size
 * @param {boolean} bold
 */
function font(size, bold) {
  return `${bold ? 700 : 400} ${size}px Own, Rubik, system-ui, sans-serif`;
}

/**
 * A game's own font is left out if it is empty, or cannot be read.
 * @param {ArrayBuffer[]} files
 */
export async function loadFonts([usual, own]) {
  const load = async (/** @type {string} */ name, /** @type {ArrayBuffer} */ file) =>
    new FontFace(name, file, { weight: "300 900" }).load();
  const extra = own.byteLength ? await load("Own", own).catch(() => null) : null;
  return [await load("Rubik", usual), ...(extra ? [extra] : [])];
}

/** Gives the function from a text to its width at a size of 1. */
export function ruler() {
  const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  return (/** @type {string} */ text, /** @type {boolean} */ bold) => {
    pen.font = font(200, bold);
    return pen.measureText(text).width / 200;
  };
}

export class Painter {
  /**
   * @param {OffscreenCanvas} canvas
   * @param {number} feet how far down a sprite its feet are
   */
  constructor(canvas, feet) {
    this.canvas = canvas;
    this.feet = feet;
    this.pictures = new Pictures();
    this.pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.size = [WIDTH, HEIGHT];
    this.font = "";
  }

  get scale() {
    return this.size[0] / WIDTH;
  }

  /** @param {Shape[]} shapes */
  paint(shapes) {
    const { canvas, pen } = this;
    if (String([canvas.width, canvas.height]) !== String(this.size)) [canvas.width, canvas.height] = this.size;
    this.font = "";
    this.pictures.screenPixels = Math.max(canvas.width * canvas.height, WIDTH * HEIGHT);
    this.pictures.wanted.clear();
    pen.setTransform(this.scale, 0, 0, canvas.height / HEIGHT, 0, 0);
    pen.lineJoin = "round";
    pen.textRendering = "geometricPrecision"; // so that a line is as wide as it was measured, at any size
    for (const [kind, values] of shapes) this[kind](values);
  }

  /** @param {number} size */
  pixels(size) {
    return Math.max(1, Math.round(size * this.scale));
  }

  /**
   * @param {number} picture
   * @param {number} size
   */
  spriteJob(picture, size) {
    return { picture, width: this.pixels(size), height: this.pixels(size) };
  }

  /** @param {[Rect, string, number, string, number, number]} box */
  box([[x, y, width, height], color, radius, edge, edgeWidth, alpha]) {
    const { pen } = this;
    pen.globalAlpha = alpha;
    pen.fillStyle = color;
    if (!radius && !edge) {
      pen.fillRect(x, y, width, height);
    } else {
      const inset = edge ? edgeWidth / 2 : 0;
      pen.beginPath();
      pen.roundRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset, Math.max(0, radius - inset));
      pen.fill();
    }
    pen.globalAlpha = 1;
    if (edge && edgeWidth) {
      pen.strokeStyle = edge;
      pen.lineWidth = edgeWidth;
      pen.stroke();
    }
  }

  /** @param {[Rect, string, number]} oval */
  oval([[x, y, width, height], color, alpha]) {
    const { pen } = this;
    pen.globalAlpha = alpha;
    pen.fillStyle = color;
    pen.beginPath();
    pen.ellipse(x + width / 2, y + height / 2, Math.abs(width) / 2, Math.abs(height) / 2, 0, 0, 2 * Math.PI);
    pen.fill();
    pen.globalAlpha = 1;
  }

  /** @param {[number, number, number, string, number]} dot */
  dot([x, y, radius, color, width]) {
    const { pen } = this;
    pen.beginPath();
    pen.arc(x, y, Math.max(0, radius - width / 2), 0, 2 * Math.PI);
    if (width) {
      pen.strokeStyle = color;
      pen.lineWidth = width;
      pen.stroke();
    } else {
      pen.fillStyle = color;
      pen.fill();
    }
  }

  /** @param {[[number, number][], string]} polygon */
  polygon([points, color]) {
    const { pen } = this;
    pen.fillStyle = color;
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
    pen.fill();
  }

  /** @param {[string, number, number, number, string, boolean, string, number]} label */
  label([text, x, y, size, color, bold, outline, shownWidth]) {
    const { pen } = this;
    const wanted = font(size, bold);
    if (wanted !== this.font) pen.font = this.font = wanted;
    if (shownWidth >= 0) {
      pen.save();
      pen.beginPath();
      pen.rect(x - 2, y - size, shownWidth + 2, 2 * size);
      pen.clip();
    }
    if (outline) {
      pen.strokeStyle = outline;
      pen.lineWidth = 2 * Math.max(2, size / 14);
      pen.strokeText(text, x, y + size * BASELINE);
    }
    pen.fillStyle = color;
    pen.fillText(text, x, y + size * BASELINE);
    if (shownWidth >= 0) pen.restore();
  }

  /** @param {[number, number, number, number, number, boolean, number, number, number]} sprite */
  sprite([picture, thing, x, y, size, flip, alpha, flash, zoom]) {
    const { pen, pictures, scale } = this;
    const ready = pictures.get(`sprite ${thing}`, this.spriteJob(picture, size));
    if (!ready) return;
    // On whole pixels, an unstretched picture is copied, which is sharper and quicker than resampling it.
    const side = this.pixels(size * zoom);
    const [left, top] = [Math.round(x * scale - side / 2), Math.round(y * scale - side * this.feet)];
    const usual = pen.getTransform();
    pen.setTransform(flip ? -1 : 1, 0, 0, 1, flip ? left + side : left, top);
    pen.globalAlpha = alpha;
    pen.drawImage(ready.bitmap, 0, 0, side, side);
    if (flash > 0.02) {
      pen.globalAlpha = alpha * flash * 0.9;
      pen.drawImage(pictures.white(ready), 0, 0, side, side);
    }
    pen.globalAlpha = 1;
    pen.setTransform(usual);
  }

  /** @param {[number, Rect, boolean, number]} backdrop */
  backdrop([picture, [x, y, width, height], dim, radius]) {
    const { pen, scale } = this;
    const [wide, tall] = [this.pixels(width), this.pixels(height)];
    const thing = radius ? `card ${picture} ${wide} ${tall}` : `screen ${wide > 2 * tall}`;
    const ready = this.pictures.get(thing, { picture, width: wide, height: tall, dim, radius: radius * scale });
    if (!ready) {
      this.box([[x, y, width, height], "#1a1633", radius, "", 0, 1]);
      return;
    }
    const usual = pen.getTransform();
    pen.resetTransform();
    pen.drawImage(ready.bitmap, Math.round(x * scale), Math.round(y * scale), wide, tall);
    pen.setTransform(usual);
  }
}
