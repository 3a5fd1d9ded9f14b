// The game's fonts. The main thread measures text in them and the painter draws it, so each thread loads them.
/** @import { FontFiles } from "./types.js" */

const BUILT_IN_FAMILY = "Rubik";
const PACK_FAMILY = "PackFont";
const MEASURING_SIZE = 200; // so large that rounding hardly changes a width

/**
 * Returns the CSS font for a label: the pack's own, with Rubik and then the system's for any characters that it lacks.
 * @param {number} size
 * @param {boolean} bold
 */
export function cssFont(size, bold) {
  return `${bold ? 700 : 400} ${size}px ${PACK_FAMILY}, ${BUILT_IN_FAMILY}, system-ui, sans-serif`;
}

/**
 * Loads one font file, for use at any weight.
 * @param {string} family
 * @param {ArrayBuffer} file
 */
async function loadFontFace(family, file) {
  return new FontFace(family, file, { weight: "300 900" }).load();
}

/**
 * Returns the game's fonts, for a thread to add to its own. The pack's is left out if it is empty or cannot be read.
 * @param {FontFiles} files
 */
export async function loadFonts(files) {
  const builtIn = await loadFontFace(BUILT_IN_FAMILY, files.builtIn);
  if (files.pack.byteLength === 0) return [builtIn];
  try {
    return [builtIn, await loadFontFace(PACK_FAMILY, files.pack)];
  } catch {
    return [builtIn];
  }
}

/**
 * Returns a function that gives the width of a text at a size of 1, with which Python lays text out.
 * @returns {(text: string, bold: boolean) => number}
 */
export function createTextMeasurer() {
  const context = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  return (text, bold) => {
    context.font = cssFont(MEASURING_SIZE, bold);
    return context.measureText(text).width / MEASURING_SIZE;
  };
}
