// Paints the latest draw list, off the main thread, so that Python has that to itself. `renderer.js` is the other end.
/** @import { DrawList } from "./types.js" */
import { bitmapOf } from "./cutouts.js";
import { loadFonts, Painter } from "./painter.js";

/** @type {Painter} */
let painter;
/** @type {DrawList} */
let list = { shapes: [], upcoming: [] };
let serial = 0;
let due = true; // until the font is there: a canvas keeps the stand-in that it first found for one

function paint() {
  due = false;
  painter.paint(list.shapes);
  postMessage({ serial, whole: painter.pictures.wanted.size === 0, job: painter.pictures.order() });
}

addEventListener("message", async ({ data }) => {
  if (data.canvas) {
    painter = new Painter(data.canvas, data.feet);
    for (const face of await loadFonts(data.fonts)) /** @type {any} */ (self).fonts.add(face);
    due = false;
  } else if (data.bitmap || data.cutout) {
    painter.pictures.keep(data.bitmap ?? bitmapOf(data.cutout, data.pixels));
  } else {
    [list, serial, painter.size] = [JSON.parse(data.list), data.serial, data.size];
    for (const [picture, size] of list.upcoming) painter.pictures.wish(painter.spriteJob(picture, size));
  }
  if (!due) requestAnimationFrame(paint);
  due = true;
});
