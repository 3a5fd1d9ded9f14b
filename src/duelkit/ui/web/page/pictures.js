// The painter's bitmaps: those that are ready, within a budget, and those that it has yet to order.
/** @import { Job } from "./types.js" */

const BUDGET = 12; // pixels kept, in screens

/** @typedef {{ bitmap: ImageBitmap, white?: OffscreenCanvas }} Ready */

export class Pictures {
  constructor() {
    /** @type {Map<string, Ready>} the least recently used first */
    this.ready = new Map();
    /** @type {Map<string, Job>} wanted in this frame */
    this.wanted = new Map();
    /** @type {Map<string, Job>} wanted soon */
    this.wished = new Map();
    /** @type {Map<string, Ready>} the last shown of each thing, which stands in until the next is ready */
    this.latest = new Map();
    this.pixels = this.screenPixels = 0;
    this.ordered = "";
  }

  /**
   * @param {string} thing
   * @param {Job} job
   */
  get(thing, job) {
    const key = Object.values(job).join();
    const found = this.ready.get(key);
    if (!found) {
      this.wanted.set(key, job);
      return this.latest.get(thing);
    }
    this.ready.delete(key);
    this.ready.set(key, found);
    this.latest.set(thing, found);
    return found;
  }

  /** @param {Job} job */
  wish(job) {
    this.wished.set(Object.values(job).join(), job);
  }

  /**
   * The sprite's shape in white, for a flash.
   * @param {Ready} ready
   */
  white(ready) {
    if (!ready.white) {
      ready.white = new OffscreenCanvas(ready.bitmap.width, ready.bitmap.height);
      const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (ready.white.getContext("2d"));
      pen.drawImage(ready.bitmap, 0, 0);
      pen.globalCompositeOperation = "source-in";
      pen.fillStyle = "#fff";
      pen.fillRect(0, 0, ready.white.width, ready.white.height);
    }
    return ready.white;
  }

  /** One more picture to make, unless one is under way. One at a time, no frame is held up for long. */
  order() {
    if (this.ordered) return null;
    for (const [key, job] of [...this.wanted, ...this.wished]) {
      this.wished.delete(key);
      if (this.ready.has(key)) continue;
      this.ordered = key;
      return job;
    }
    return null;
  }

  /** @param {ImageBitmap} bitmap the one that was ordered */
  keep(bitmap) {
    const key = this.ordered;
    this.ordered = "";
    this.ready.set(key, { bitmap });
    this.pixels += bitmap.width * bitmap.height;
    for (const [oldest, { bitmap: old }] of this.ready) {
      if (this.pixels <= BUDGET * this.screenPixels || oldest === key) break;
      this.ready.delete(oldest);
      this.pixels -= old.width * old.height;
    }
    if (this.latest.size > 60) this.latest.clear();
  }
}
