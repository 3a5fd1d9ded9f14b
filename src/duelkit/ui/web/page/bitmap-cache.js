// The painter's bitmaps: those that are ready, and those that it has yet to request from the main thread.
// Until a bitmap is ready, a stand-in is shown: the last bitmap of the same subject, such as a character's last pose.
/** @import { BitmapRequest } from "./types.js" */

const BUDGET_IN_SCREENS = 12; // the bitmaps that are kept may have as many pixels as this many screens
const MAX_SUBJECTS = 60;

/** @typedef {{ bitmap: ImageBitmap, silhouette?: OffscreenCanvas }} CacheEntry */

/**
 * Returns a key that is the same for equal requests.
 * @param {BitmapRequest} request
 */
function keyOf(request) {
  return Object.values(request).join();
}

/** @param {ImageBitmap} bitmap */
function pixelCount(bitmap) {
  return bitmap.width * bitmap.height;
}

/**
 * Returns a bitmap's shape in plain white, with which a sprite flashes. It is made when it is first needed.
 * @param {CacheEntry} entry
 */
export function whiteSilhouette(entry) {
  if (!entry.silhouette) {
    const { width, height } = entry.bitmap;
    entry.silhouette = new OffscreenCanvas(width, height);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (entry.silhouette.getContext("2d"));
    context.drawImage(entry.bitmap, 0, 0);
    context.globalCompositeOperation = "source-in";
    context.fillStyle = "#fff";
    context.fillRect(0, 0, width, height);
  }
  return entry.silhouette;
}

/** Keeps bitmaps within a budget, dropping the least recently used, and decides which to request next. */
export class BitmapCache {
  constructor() {
    /** @type {Map<string, CacheEntry>} the least recently used first */
    this.entries = new Map();
    /** @type {Map<string, BitmapRequest>} needed in this frame */
    this.missing = new Map();
    /** @type {Map<string, BitmapRequest>} needed soon */
    this.preloads = new Map();
    /** @type {Map<string, CacheEntry>} by subject */
    this.lastShown = new Map();
    /** The key of the bitmap that the main thread is making; empty if it is making none. */
    this.requestedKey = "";
    this.usedPixels = 0;
    this.budgetPixels = 0;
  }

  /** Whether every bitmap that was asked for in this frame was ready. */
  get hasAllForFrame() {
    return this.missing.size === 0;
  }

  /**
   * Forgets what the last frame lacked, and fits the budget to the screen.
   * @param {number} screenPixels
   */
  beginFrame(screenPixels) {
    this.budgetPixels = BUDGET_IN_SCREENS * screenPixels;
    this.missing.clear();
  }

  /**
   * Returns a bitmap if it is ready. Otherwise notes that it is missing, and returns its subject's stand-in, if any.
   * @param {BitmapRequest} request
   * @param {string} subject
   */
  get(request, subject) {
    const key = keyOf(request);
    const entry = this.entries.get(key);
    if (!entry) {
      this.missing.set(key, request);
      return this.lastShown.get(subject);
    }
    this.entries.delete(key); // so that it moves to the end, as the most recently used
    this.entries.set(key, entry);
    this.lastShown.set(subject, entry);
    return entry;
  }

  /**
   * Notes a bitmap to request once nothing on the screen is missing.
   * @param {BitmapRequest} request
   */
  preload(request) {
    this.preloads.set(keyOf(request), request);
  }

  /**
   * Returns the next bitmap to make, or null if none is needed or one is under way.
   * They are made one at a time, so that no frame is held up for long.
   */
  nextRequest() {
    if (this.requestedKey) return null;
    for (const [key, request] of [...this.missing, ...this.preloads]) {
      this.preloads.delete(key);
      if (!this.entries.has(key)) {
        this.requestedKey = key;
        return request;
      }
    }
    return null;
  }

  /**
   * Keeps the bitmap that was last requested, and drops older ones if that exceeds the budget.
   * @param {ImageBitmap} bitmap
   */
  receive(bitmap) {
    const newKey = this.requestedKey;
    this.requestedKey = "";
    this.entries.set(newKey, { bitmap });
    this.usedPixels += pixelCount(bitmap);
    for (const [key, entry] of this.entries) {
      if (this.usedPixels <= this.budgetPixels || key === newKey) break;
      this.entries.delete(key);
      this.usedPixels -= pixelCount(entry.bitmap);
    }
    if (this.lastShown.size > MAX_SUBJECTS) this.lastShown.clear();
  }
}
