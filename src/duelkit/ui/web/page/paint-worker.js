// Paints the latest draw list, off the main thread, so that Python has that to itself. `renderer.js` is the other end.
/** @import { DrawList, PainterMessage, PainterReport, Shape } from "./types.js" */
import { rasteriseFlatSvg } from "./flat-svg.js";
import { loadFonts } from "./fonts.js";
import { Painter } from "./painter.js";

const workerFonts = /** @type {{ fonts: FontFaceSet }} */ (/** @type {unknown} */ (self)).fonts;

/** @type {Painter} made by the first message */
let painter;
/** @type {Shape[]} */
let shapes = [];
let frameNumber = 0;
let areFontsLoaded = false;
let isPaintScheduled = false;

/** Paints the latest shapes, and tells the main thread so, with the next bitmap that is needed. */
function paint() {
  isPaintScheduled = false;
  painter.paint(shapes);
  /** @type {PainterReport} */
  const report = { frameNumber, isComplete: painter.bitmaps.hasAllForFrame, request: painter.bitmaps.nextRequest() };
  postMessage(report);
}

/** Arranges one paint for the next frame. It waits for the fonts, as a canvas keeps any fallback that it first used. */
function schedulePaint() {
  if (!areFontsLoaded || isPaintScheduled) return;
  isPaintScheduled = true;
  requestAnimationFrame(paint);
}

/**
 * Keeps a draw list's shapes for the next paint, and notes the sprites that it says will be needed.
 * @param {DrawList} drawList
 */
function setDrawList(drawList) {
  shapes = drawList.shapes;
  for (const { picture, size } of drawList.preloads) painter.preloadSprite(picture, size);
}

addEventListener("message", async (/** @type {MessageEvent<PainterMessage>} */ { data: message }) => {
  switch (message.type) {
    case "start":
      painter = new Painter(message.canvas, message.feetShare);
      for (const face of await loadFonts(message.fonts)) workerFonts.add(face);
      areFontsLoaded = true;
      break;
    case "frame":
      frameNumber = message.frameNumber;
      painter.pixelSize = message.size;
      setDrawList(JSON.parse(message.drawListJson));
      break;
    case "bitmap":
      painter.bitmaps.receive(message.bitmap);
      break;
    case "flatSvg":
      painter.bitmaps.receive(rasteriseFlatSvg(message.root, message.side));
      break;
  }
  schedulePaint();
});
