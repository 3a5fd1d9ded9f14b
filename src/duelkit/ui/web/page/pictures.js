// Turns a pack's pictures into bitmaps at the size that they are shown. As images, SVG files can run no script.
/** @import { Host, Site } from "./types.js" */

const BUDGET = 12; // pixels kept, in screens

/** @typedef {{ bitmap: HTMLCanvasElement, white?: HTMLCanvasElement }} Ready */
/** @typedef {{ picture: number, width: number, height: number, paint: Paint }} Job */
/** @typedef {(pen: CanvasRenderingContext2D, image: HTMLImageElement, share: number) => void} Paint */

/**
 * @param {number} width
 * @param {number} height
 */
function sheet(width, height) {
  const bitmap = Object.assign(document.createElement("canvas"), { width, height });
  return { bitmap, pen: /** @type {CanvasRenderingContext2D} */ (bitmap.getContext("2d")) };
}

export class Pictures {
  /**
   * @param {Host} host
   * @param {Site} site
   */
  constructor(host, site) {
    this.host = host;
    this.site = site;
    /** @type {Map<string, Ready>} the least recently used first */
    this.ready = new Map();
    /** @type {Map<string, Job>} wanted in this frame */
    this.wanted = new Map();
    /** @type {Map<string, Job>} wanted soon */
    this.wished = new Map();
    /** @type {Map<string, Ready>} the last shown of each thing, which stands in until the next is ready */
    this.latest = new Map();
    this.pixels = this.screenPixels = 0;
    this.working = false;
  }

  get busy() {
    return this.working || this.wanted.size > 0;
  }

  /**
   * @param {string} key
   * @param {string} thing
   * @param {() => Job} job
   */
  get(key, thing, job) {
    const found = this.ready.get(key);
    if (!found) {
      if (!this.wanted.has(key)) this.wanted.set(key, job());
      return this.latest.get(thing);
    }
    this.ready.delete(key);
    this.ready.set(key, found);
    this.latest.set(thing, found);
    return found;
  }

  /**
   * @param {number} picture
   * @param {number} side
   * @returns {Job}
   */
  spriteJob(picture, side) {
    /** @type {Paint} */
    const paint = (pen, image, share) => {
      const scale = (side * share) / Math.max(image.naturalWidth, image.naturalHeight);
      const [width, height] = [image.naturalWidth * scale, image.naturalHeight * scale];
      pen.drawImage(image, (side - width) / 2, share < 1 ? side * this.site.feet - height : 0, width, height);
    };
    return { picture, width: side, height: side, paint };
  }

  /**
   * @param {number} picture
   * @param {number} thing
   * @param {number} side
   */
  sprite(picture, thing, side) {
    return this.get(`${picture} ${side}`, `sprite ${thing}`, () => this.spriteJob(picture, side));
  }

  /**
   * @param {number} picture
   * @param {number} side
   */
  wish(picture, side) {
    this.wished.set(`${picture} ${side}`, this.spriteJob(picture, side));
  }

  /**
   * @param {number} picture
   * @param {number} width
   * @param {number} height
   * @param {boolean} dim
   * @param {number} radius
   */
  backdrop(picture, width, height, dim, radius) {
    /** @type {Paint} */
    const paint = (pen, image) => {
      const scale = Math.max(width / image.naturalWidth, height / image.naturalHeight);
      const [wide, tall] = [image.naturalWidth * scale, image.naturalHeight * scale];
      pen.roundRect(0, 0, width, height, radius);
      pen.clip();
      pen.fillRect(0, 0, width, height);
      pen.drawImage(image, (width - wide) / 2, (height - tall) / 2, wide, tall);
      if (!dim) return;
      pen.globalCompositeOperation = "multiply";
      pen.fillStyle = `rgb(${this.site.dim})`;
      pen.fillRect(0, 0, width, height);
    };
    const key = `${picture} ${width} ${height} ${dim} ${radius}`;
    return this.get(key, radius ? key : `screen ${width > 2 * height}`, () => ({ picture, width, height, paint }));
  }

  /**
   * The sprite's shape in white, for a flash.
   * @param {Ready} ready
   */
  white(ready) {
    if (!ready.white) {
      const { bitmap, pen } = sheet(ready.bitmap.width, ready.bitmap.height);
      pen.drawImage(ready.bitmap, 0, 0);
      pen.globalCompositeOperation = "source-in";
      pen.fillStyle = "#fff";
      pen.fillRect(0, 0, bitmap.width, bitmap.height);
      ready.white = bitmap;
    }
    return ready.white;
  }

  /** Start on one more picture, unless one is under way. One at a time, no frame is held up for long. */
  work() {
    const queue = this.wanted.size ? this.wanted : this.wished;
    const next = queue.entries().next().value;
    if (this.working || !next) return;
    queue.delete(next[0]);
    if (this.ready.has(next[0])) return;
    this.working = true;
    this.make(next[1]).then((bitmap) => {
      this.keep(next[0], bitmap);
      this.working = false;
    });
  }

  /** @param {Job} job */
  async make({ picture, width, height, paint }) {
    const { bitmap, pen } = sheet(width, height);
    pen.imageSmoothingQuality = "high";
    for (let attempt = 0; ; attempt++) {
      const found = this.host.picture(picture, attempt);
      if (!found) return bitmap;
      const [content, isSvg, share] = found.toJs();
      found.destroy();
      const image = new Image();
      image.src = URL.createObjectURL(new Blob([content], { type: isSvg ? "image/svg+xml" : "image/png" }));
      try {
        await image.decode();
        paint(pen, image, share);
        return bitmap;
      } catch {
        // On to the picture that stands in for it.
      } finally {
        URL.revokeObjectURL(image.src);
      }
    }
  }

  /**
   * @param {string} key
   * @param {HTMLCanvasElement} bitmap
   */
  keep(key, bitmap) {
    this.wanted.delete(key);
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
