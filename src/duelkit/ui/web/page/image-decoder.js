// Turns a pack's pictures into bitmaps at the size that they are shown. Only the main thread can decode an SVG file,
// and as an image it can run no script.
/** @import { Host, Job, Site } from "./types.js" */
/** @import { Part } from "./cutouts.js" */
import { cutOut } from "./cutouts.js";

/** @typedef {{ image: HTMLImageElement, isSvg: boolean, share: number }} Negative */

const KEPT_NEGATIVES = 96; // reading an SVG is the dear part, and so is collecting one that was dropped
/** @type {Map<number, Negative | Part | null>} */
const negatives = new Map();

/**
 * The picture's best file that can be read.
 * @param {Job} job
 * @param {Host} host
 * @param {() => Promise<void>} pause
 */
async function read({ picture, radius }, host, pause) {
  const isSprite = radius === undefined;
  for (let attempt = 0; ; attempt++) {
    const found = host.picture(picture, attempt);
    if (!found) return null;
    const [content, isSvg, share] = found.toJs();
    found.destroy();
    await pause();
    const cutout = isSvg && isSprite && share === 1 && cutOut(new TextDecoder().decode(content));
    if (cutout) return cutout;
    const image = new Image();
    image.src = URL.createObjectURL(new Blob([content], { type: isSvg ? "image/svg+xml" : "image/png" }));
    try {
      await image.decode();
      if (image.naturalWidth && image.naturalHeight) return { image, isSvg, share };
    } catch {
      // On to the picture that stands in for it.
    } finally {
      URL.revokeObjectURL(image.src);
    }
  }
}

/**
 * Where the picture goes on its sheet. A backdrop covers it; a sprite fits in its share, standing where feet are.
 * @param {Negative} negative
 * @param {Job} job
 * @param {Site} site
 */
function placeOf({ image, isSvg, share }, { width, height, radius }, site) {
  const { naturalWidth: wide, naturalHeight: tall } = image;
  const isSprite = radius === undefined;
  const fit = isSprite ? (width * share) / Math.max(wide, tall) : Math.max(width / wide, height / tall);
  const scale = isSprite && site.crisp && !isSvg && fit >= 2 ? Math.floor(fit) : fit; // all its pixels the same size
  const [w, h] = [Math.max(1, Math.round(wide * scale)), Math.max(1, Math.round(tall * scale))];
  const top = isSprite ? (share < 1 ? width * site.feet - h : 0) : (height - h) / 2;
  return [Math.round((width - w) / 2), Math.round(top), w, h];
}

/**
 * A bitmap, or a cutout that the painter can draw for itself.
 * @param {Job} job
 * @param {Host} host
 * @param {Site} site
 * @param {() => Promise<void>} pause comes between posing, decoding and drawing, so that no one frame has all three
 */
export async function develop(job, host, site, pause) {
  const negative = negatives.has(job.picture) ? negatives.get(job.picture) : await read(job, host, pause);
  negatives.delete(job.picture);
  negatives.set(job.picture, negative ?? null);
  if (negatives.size > KEPT_NEGATIVES) negatives.delete([...negatives.keys()][0]);
  if (negative && "tag" in negative) return negative;
  const sheet = new OffscreenCanvas(job.width, job.height);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (sheet.getContext("2d"));
  if (!negative) return sheet.transferToImageBitmap();
  await pause();
  const [x, y, w, h] = placeOf(negative, job, site);
  /** @type {CanvasImageSource} */
  let source = negative.image;
  if (negative.isSvg && w * h <= 4 * job.width * job.height) {
    // Asked for in this way, Chromium draws it on another thread.
    const drawn = await createImageBitmap(negative.image, { resizeWidth: w, resizeHeight: h }).catch(() => null);
    if (drawn && w === job.width && h === job.height && !job.radius && !job.dim) return drawn;
    source = drawn ?? source;
  }
  pen.imageSmoothingQuality = "high";
  pen.imageSmoothingEnabled = negative.isSvg || !site.crisp || w < negative.image.naturalWidth;
  if (job.radius !== undefined) {
    pen.roundRect(0, 0, job.width, job.height, job.radius);
    pen.clip();
    pen.fillRect(0, 0, job.width, job.height);
  }
  pen.drawImage(source, x, y, w, h);
  if (job.dim) {
    pen.globalCompositeOperation = "multiply";
    pen.fillStyle = `rgb(${site.dim})`;
    pen.fillRect(0, 0, job.width, job.height);
  }
  return sheet.transferToImageBitmap();
}
