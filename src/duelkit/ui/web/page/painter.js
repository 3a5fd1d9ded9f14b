// Paints a draw list on a canvas, at the canvas's own resolution.
/** @import { Backdrop, Box, Dot, Label, Oval, PixelSize, Polygon, Shape, Sprite, SpriteRequest } from "./types.js" */
import { BitmapCache, whiteSilhouette } from "./bitmap-cache.js";
import { HEIGHT, WIDTH } from "./dimensions.js";
import { cssFont } from "./fonts.js";

const FULL_TURN = 2 * Math.PI;
const BASELINE = 0.35; // below the middle of a line, as a share of the text's size
const MIN_VISIBLE_FLASH = 0.02;
const LOADING_COLOR = "#1a1633"; // stands in for a backdrop that is not ready

/** Paints shapes. Its context is scaled to the space of a draw list, except while a bitmap is drawn. */
export class Painter {
  /**
   * @param {OffscreenCanvas} canvas
   * @param {number} feetShare how far down a sprite's square its feet are
   */
  constructor(canvas, feetShare) {
    this.canvas = canvas;
    this.context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.feetShare = feetShare;
    this.bitmaps = new BitmapCache();
    /** @type {PixelSize} the size that the canvas is to have in the next frame */
    this.pixelSize = { width: WIDTH, height: HEIGHT };
    /** The context's font, remembered because setting it is slow. */
    this.currentFont = "";
  }

  /** The pixels in one unit of a draw list. */
  get scale() {
    return this.pixelSize.width / WIDTH;
  }

  /**
   * Converts a length in a draw list to whole pixels, and at least one.
   * @param {number} length
   */
  toPixels(length) {
    return Math.max(1, Math.round(length * this.scale));
  }

  /**
   * Paints one frame.
   * @param {Shape[]} shapes
   */
  paint(shapes) {
    const { canvas, context } = this;
    const { width, height } = this.pixelSize;
    if (canvas.width !== width || canvas.height !== height) {
      canvas.width = width;
      canvas.height = height;
    }
    this.currentFont = "";
    this.bitmaps.beginFrame(Math.max(width * height, WIDTH * HEIGHT));
    context.setTransform(this.scale, 0, 0, height / HEIGHT, 0, 0);
    context.lineJoin = "round";
    context.textRendering = "geometricPrecision"; // so that a line is as wide as it was measured, at any size
    for (const shape of shapes) this.paintShape(shape);
  }

  /** @param {Shape} shape */
  paintShape(shape) {
    if (shape.kind === "box") this.paintBox(shape);
    else if (shape.kind === "label") this.paintLabel(shape);
    else if (shape.kind === "dot") this.paintDot(shape);
    else if (shape.kind === "polygon") this.paintPolygon(shape);
    else if (shape.kind === "oval") this.paintOval(shape);
    else if (shape.kind === "sprite") this.paintSprite(shape);
    else this.paintBackdrop(shape);
  }

  /**
   * Paints a rectangle, which may be rounded. Its border is opaque, and lies inside it.
   * @param {Omit<Box, "kind">} box
   */
  paintBox({ x, y, width, height, color, radius, edge, edgeWidth, alpha }) {
    const { context } = this;
    context.globalAlpha = alpha;
    context.fillStyle = color;
    if (!radius && !edge) {
      context.fillRect(x, y, width, height);
    } else {
      const inset = edge ? edgeWidth / 2 : 0; // a stroke is centred on its path
      context.beginPath();
      context.roundRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset, Math.max(0, radius - inset));
      context.fill();
    }
    context.globalAlpha = 1;
    if (edge && edgeWidth) {
      context.strokeStyle = edge;
      context.lineWidth = edgeWidth;
      context.stroke();
    }
  }

  /** @param {Oval} oval */
  paintOval({ x, y, width, height, color, alpha }) {
    const { context } = this;
    context.globalAlpha = alpha;
    context.fillStyle = color;
    context.beginPath();
    context.ellipse(x + width / 2, y + height / 2, Math.abs(width) / 2, Math.abs(height) / 2, 0, 0, FULL_TURN);
    context.fill();
    context.globalAlpha = 1;
  }

  /**
   * Paints a disc, or a ring whose outer edge is at the radius.
   * @param {Dot} dot
   */
  paintDot({ x, y, radius, color, ringWidth }) {
    const { context } = this;
    context.beginPath();
    context.arc(x, y, Math.max(0, radius - ringWidth / 2), 0, FULL_TURN);
    if (ringWidth) {
      context.strokeStyle = color;
      context.lineWidth = ringWidth;
      context.stroke();
    } else {
      context.fillStyle = color;
      context.fill();
    }
  }

  /** @param {Polygon} polygon */
  paintPolygon({ points, color }) {
    const { context } = this;
    context.fillStyle = color;
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
    context.fill();
  }

  /**
   * Paints a line of text. One that is scrolling in is clipped, so that its letters are where they will end up.
   * @param {Label} label
   */
  paintLabel({ text, x, y, size, color, bold, outline, visibleWidth }) {
    const { context } = this;
    const font = cssFont(size, bold);
    if (font !== this.currentFont) {
      context.font = font;
      this.currentFont = font;
    }
    const isClipped = visibleWidth !== null;
    if (isClipped) {
      context.save();
      context.beginPath();
      context.rect(x - 2, y - size, visibleWidth + 2, 2 * size);
      context.clip();
    }
    const baseline = y + size * BASELINE;
    if (outline) {
      context.strokeStyle = outline;
      context.lineWidth = 2 * Math.max(2, size / 14); // the letters cover the inner half of the stroke
      context.strokeText(text, x, baseline);
    }
    context.fillStyle = color;
    context.fillText(text, x, baseline);
    if (isClipped) context.restore();
  }

  /**
   * Returns the request for a sprite's bitmap at the canvas's present size.
   * @param {number} picture
   * @param {number} size in the units of a draw list
   * @returns {SpriteRequest}
   */
  spriteRequest(picture, size) {
    const side = this.toPixels(size);
    return { kind: "sprite", picture, width: side, height: side };
  }

  /**
   * Has a sprite's bitmap made before it is needed.
   * @param {number} picture
   * @param {number} size
   */
  preloadSprite(picture, size) {
    this.bitmaps.preload(this.spriteRequest(picture, size));
  }

  /**
   * Paints a sprite, or until its bitmap is ready, the last one shown of the same character.
   * @param {Sprite} sprite
   */
  paintSprite({ picture, character, x, y, size, flip, alpha, flash, zoom }) {
    const { context, scale } = this;
    const entry = this.bitmaps.get(this.spriteRequest(picture, size), `sprite ${character}`);
    if (!entry) return;

    // On whole pixels, an unstretched bitmap is copied, which is sharper and quicker than resampling it.
    const side = this.toPixels(size * zoom);
    const left = Math.round(x * scale - side / 2);
    const top = Math.round(y * scale - side * this.feetShare);
    const drawListTransform = context.getTransform();
    if (flip) context.setTransform(-1, 0, 0, 1, left + side, top);
    else context.setTransform(1, 0, 0, 1, left, top);

    context.globalAlpha = alpha;
    context.drawImage(entry.bitmap, 0, 0, side, side);
    if (flash > MIN_VISIBLE_FLASH) {
      context.globalAlpha = alpha * flash * 0.9;
      context.drawImage(whiteSilhouette(entry), 0, 0, side, side);
    }
    context.globalAlpha = 1;
    context.setTransform(drawListTransform);
  }

  /**
   * Paints a backdrop, or until its bitmap is ready, a stand-in or a plain colour.
   * @param {Backdrop} backdrop
   */
  paintBackdrop(backdrop) {
    const { context, scale } = this;
    const { picture, dim, radius } = backdrop;
    const width = this.toPixels(backdrop.width);
    const height = this.toPixels(backdrop.height);
    // Any backdrop of the whole screen can stand in for another, as can any wide strip of sky. A card's cannot.
    const isOnACard = radius > 0;
    const isWideStrip = width > 2 * height;
    const subject = isOnACard ? `card ${picture} ${width} ${height}` : `screen ${isWideStrip}`;
    const entry = this.bitmaps.get({ kind: "backdrop", picture, width, height, dim, radius: radius * scale }, subject);
    if (!entry) {
      this.paintBox({ ...backdrop, color: LOADING_COLOR, edge: "", edgeWidth: 0, alpha: 1 });
      return;
    }
    const drawListTransform = context.getTransform();
    context.resetTransform();
    context.drawImage(entry.bitmap, Math.round(backdrop.x * scale), Math.round(backdrop.y * scale), width, height);
    context.setTransform(drawListTransform);
  }
}
