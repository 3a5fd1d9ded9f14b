// Turns a pack's pictures into bitmaps at the size at which they are shown.
// This runs on the main thread, since only that can decode an SVG file. Opened as an image, an SVG can run no script.
/** @import { BackdropRequest, BitmapRequest, Host, SiteConfig, SpriteRequest, SvgNode } from "./types.js" */
import { parseFlatSvg } from "./flat-svg.js";

/**
 * A file that the browser has decoded.
 * @typedef {object} DecodedImage
 * @property {HTMLImageElement} image
 * @property {boolean} isSvg
 * @property {number} share how much of a sprite's square it may take; 1 for a rig, which fills it
 */
/** @typedef {DecodedImage | SvgNode | null} SourcePicture null if none of a picture's files can be read */
/** @typedef {{ x: number, y: number, width: number, height: number }} Placement in a bitmap's pixels */
/** @typedef {() => Promise<void>} Pause comes between posing, decoding and drawing, so that no frame has all three */

const MAX_CACHED_SOURCES = 96; // reading an SVG is slow, and so is the garbage collection of one that was dropped
const MAX_OVERHANG = 4; // an SVG is rasterised whole only if that takes at most this many times the bitmap's pixels

/** @type {Map<number, SourcePicture>} by picture number, the least recently used first */
const sourceCache = new Map();

/**
 * Has the browser decode a file. Returns null if it cannot, or if the image is empty.
 * @param {Uint8Array<ArrayBuffer>} content
 * @param {string} mediaType
 */
async function decodeImage(content, mediaType) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([content], { type: mediaType }));
  try {
    await image.decode();
    return image.naturalWidth && image.naturalHeight ? image : null;
  } catch {
    return null;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/**
 * Asks Python for a picture's files, the best first, until one of them can be read.
 * @param {BitmapRequest} request
 * @param {Host} host
 * @param {Pause} pause
 * @returns {Promise<SourcePicture>}
 */
async function readSource(request, host, pause) {
  for (let attempt = 0; ; attempt++) {
    const file = host.read_picture(request.picture, attempt);
    if (!file) return null;
    const [content, isSvg, share] = file.toJs();
    file.destroy();
    await pause();

    const isRig = request.kind === "sprite" && isSvg && share === 1;
    const flatSvg = isRig ? parseFlatSvg(new TextDecoder().decode(content)) : null;
    if (flatSvg) return flatSvg;
    const image = await decodeImage(content, isSvg ? "image/svg+xml" : "image/png");
    if (image) return { image, isSvg, share };
  }
}

/**
 * Returns a picture's source from the cache, reading it first if it is not there.
 * @param {BitmapRequest} request
 * @param {Host} host
 * @param {Pause} pause
 */
async function cachedSource(request, host, pause) {
  let source = sourceCache.get(request.picture);
  if (source === undefined) source = await readSource(request, host, pause);
  sourceCache.delete(request.picture); // so that it moves to the end, as the most recently used
  sourceCache.set(request.picture, source);
  if (sourceCache.size > MAX_CACHED_SOURCES) {
    const [leastRecentlyUsed] = sourceCache.keys();
    sourceCache.delete(leastRecentlyUsed);
  }
  return source;
}

/**
 * Returns an image's size at a scale, in whole pixels.
 * @param {HTMLImageElement} image
 * @param {number} scale
 */
function scaledSize(image, scale) {
  return {
    width: Math.max(1, Math.round(image.naturalWidth * scale)),
    height: Math.max(1, Math.round(image.naturalHeight * scale)),
  };
}

/**
 * Places a sprite's image in its square. A rig fills that; any other fits in its share, at a rig's feet.
 * @param {DecodedImage} source
 * @param {SpriteRequest} request
 * @param {SiteConfig} config
 * @returns {Placement}
 */
function placeSprite({ image, isSvg, share }, request, config) {
  const side = request.width;
  let scale = (side * share) / Math.max(image.naturalWidth, image.naturalHeight);
  if (config.isPixelArt && !isSvg && scale >= 2) scale = Math.floor(scale); // so that all its pixels are the same size
  const { width, height } = scaledSize(image, scale);
  const y = share < 1 ? Math.round(side * config.feetShare - height) : 0;
  return { x: Math.round((side - width) / 2), y, width, height };
}

/**
 * Places a backdrop's image so that it covers the bitmap, and overhangs equally on both sides.
 * @param {DecodedImage} source
 * @param {BackdropRequest} request
 * @returns {Placement}
 */
function placeBackdrop({ image }, request) {
  const scale = Math.max(request.width / image.naturalWidth, request.height / image.naturalHeight);
  const { width, height } = scaledSize(image, scale);
  return { x: Math.round((request.width - width) / 2), y: Math.round((request.height - height) / 2), width, height };
}

/**
 * Rasterises an SVG at its final size, which Chromium does on another thread when it is asked in this way.
 * Returns null for a PNG, for an SVG that overhangs too far, and if the browser cannot.
 * @param {DecodedImage} source
 * @param {Placement} placement
 * @param {BitmapRequest} request
 */
async function rasteriseInBackground({ image, isSvg }, { width, height }, request) {
  if (!isSvg || width * height > MAX_OVERHANG * request.width * request.height) return null;
  return createImageBitmap(image, { resizeWidth: width, resizeHeight: height }).catch(() => null);
}

/**
 * Returns whether an image at this placement is the requested bitmap as it is, with nothing to crop, round or dim.
 * @param {Placement} placement
 * @param {BitmapRequest} request
 */
function fillsRequestExactly({ width, height }, request) {
  if (request.kind === "backdrop" && (request.radius > 0 || request.dim)) return false;
  return width === request.width && height === request.height;
}

/**
 * Returns a context on a new, transparent canvas of the requested size.
 * @param {BitmapRequest} request
 */
function createContext({ width, height }) {
  return /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext("2d"));
}

/**
 * Draws a decoded image as the requested bitmap. A backdrop gets a black ground, its round corners and its dimming.
 * @param {DecodedImage} source
 * @param {BitmapRequest} request
 * @param {SiteConfig} config
 */
async function drawBitmap(source, request, config) {
  const placement = request.kind === "sprite" ? placeSprite(source, request, config) : placeBackdrop(source, request);
  const rasterised = await rasteriseInBackground(source, placement, request);
  if (rasterised && fillsRequestExactly(placement, request)) return rasterised;

  const context = createContext(request);
  const isEnlargedPixelArt = config.isPixelArt && !source.isSvg && placement.width >= source.image.naturalWidth;
  context.imageSmoothingEnabled = !isEnlargedPixelArt;
  context.imageSmoothingQuality = "high";
  if (request.kind === "backdrop") {
    context.roundRect(0, 0, request.width, request.height, request.radius);
    context.clip();
    context.fillRect(0, 0, request.width, request.height);
  }
  context.drawImage(rasterised ?? source.image, placement.x, placement.y, placement.width, placement.height);
  if (request.kind === "backdrop" && request.dim) {
    context.globalCompositeOperation = "multiply";
    context.fillStyle = `rgb(${config.dimTint.join()})`;
    context.fillRect(0, 0, request.width, request.height);
  }
  return context.canvas.transferToImageBitmap();
}

/**
 * Makes a requested bitmap, which is transparent if the picture has no file that can be read.
 * For a rig of flat shapes, it returns instead the parsed SVG, which the painter can rasterise for itself.
 * @param {BitmapRequest} request
 * @param {Host} host
 * @param {SiteConfig} config
 * @param {Pause} pause
 * @returns {Promise<ImageBitmap | SvgNode>}
 */
export async function decodePicture(request, host, config, pause) {
  const source = await cachedSource(request, host, pause);
  if (source === null) return createContext(request).canvas.transferToImageBitmap();
  if ("tag" in source) return source;
  await pause();
  return drawBitmap(source, request, config);
}
