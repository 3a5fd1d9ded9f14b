// Turns a pack's pictures into bitmaps at the size that they are shown. Only the main thread can decode an SVG file,
// and as an image it can run no script.
/** @import { Host, Job, Site } from "./types.js" */

/** @typedef {OffscreenCanvasRenderingContext2D} Pen */

/**
 * @param {Pen} pen
 * @param {HTMLImageElement} image
 * @param {number} side
 * @param {number} share of the side that the picture fills
 * @param {number} feet
 */
function paintSprite(pen, image, side, share, feet) {
  const fit = (side * share) / Math.max(image.naturalWidth, image.naturalHeight);
  const scale = pen.imageSmoothingEnabled || fit < 2 ? fit : Math.floor(fit); // so that all its pixels are the same size
  const [width, height] = [image.naturalWidth * scale, image.naturalHeight * scale];
  pen.drawImage(image, (side - width) / 2, share < 1 ? side * feet - height : 0, width, height);
}

/**
 * @param {Pen} pen
 * @param {HTMLImageElement} image
 * @param {Job} job
 * @param {number[]} tint
 */
function paintBackdrop(pen, image, { width, height, dim, radius }, tint) {
  const scale = Math.max(width / image.naturalWidth, height / image.naturalHeight);
  const [wide, tall] = [image.naturalWidth * scale, image.naturalHeight * scale];
  pen.roundRect(0, 0, width, height, radius);
  pen.clip();
  pen.fillRect(0, 0, width, height);
  pen.drawImage(image, (width - wide) / 2, (height - tall) / 2, wide, tall);
  if (!dim) return;
  pen.globalCompositeOperation = "multiply";
  pen.fillStyle = `rgb(${tint})`;
  pen.fillRect(0, 0, width, height);
}

/**
 * @param {Job} job
 * @param {Host} host
 * @param {Site} site
 * @param {() => Promise<void>} pause comes between posing, decoding and drawing, so that no one frame has all three
 */
export async function develop(job, host, site, pause) {
  const sheet = new OffscreenCanvas(job.width, job.height);
  const pen = /** @type {Pen} */ (sheet.getContext("2d"));
  pen.imageSmoothingQuality = "high";
  for (let attempt = 0; ; attempt++) {
    const found = host.picture(job.picture, attempt);
    if (!found) break;
    const [content, isSvg, share] = found.toJs();
    found.destroy();
    await pause();
    const image = new Image();
    image.src = URL.createObjectURL(new Blob([content], { type: isSvg ? "image/svg+xml" : "image/png" }));
    try {
      await image.decode();
      await pause();
      if (isSvg && share === 1 && job.radius === undefined && image.naturalWidth === image.naturalHeight) {
        // Asked for in this way, Chromium draws a rig on another thread.
        return await createImageBitmap(image, { resizeWidth: job.width, resizeHeight: job.height });
      }
      pen.imageSmoothingEnabled = isSvg || !site.crisp || image.naturalWidth > job.width;
      if (job.radius === undefined) paintSprite(pen, image, job.width, share, site.feet);
      else paintBackdrop(pen, image, job, site.dim);
      break;
    } catch {
      // On to the picture that stands in for it.
    } finally {
      URL.revokeObjectURL(image.src);
    }
  }
  return sheet.transferToImageBitmap();
}
