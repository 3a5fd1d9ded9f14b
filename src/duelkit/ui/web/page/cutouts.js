// Draws a posed rig of flat shapes with the canvas's own paths, which a worker can do. To open each pose as an SVG
// file holds the main thread for most of a frame, so only a drawing that has more in it than these goes that way.

/** @typedef {Record<string, string>} Attributes */
/** @typedef {{ tag: string, own: Attributes, children: Part[] }} Part */

const NUMBER = String.raw`-?(\d+\.?\d*|\.\d+)(e-?\d+)?`;
const [number, size] = [new RegExp(`^${NUMBER}$`), /^(\d+\.?\d*|\.\d+)$/];
const paint = /^(none|#([\da-f]{3}){1,2})$/i;
/** @type {Record<string, RegExp>} */
const PLAIN = {
  ...{ x: number, y: number, cx: number, cy: number, r: size, rx: size, ry: size, width: size, height: size },
  ...{ fill: paint, stroke: paint, opacity: size, "fill-opacity": size, "stroke-width": size },
  ...{ id: /^/, xmlns: /^/, d: /^[^&]*$/, display: /^(none|inline)$/ },
  "stroke-linecap": /^(butt|round|square)$/,
  "stroke-linejoin": /^(miter|round|bevel)$/,
  transform: new RegExp(String.raw`^\s*((translate|scale|rotate|matrix)\(${NUMBER}([ ,]+${NUMBER})*\)\s*)*$`),
  viewBox: new RegExp(String.raw`^${NUMBER} ${NUMBER} (?<side>[1-9][\d.]*) \k<side>$`),
};
const TAGS = ["g", "path", "circle", "ellipse", "rect"];

/**
 * @param {string} svg as Python has written it out, so with no comments, entities or other quotes to allow for
 * @returns {Part | null} null unless all of it is plain
 */
export function cutOut(svg) {
  /** @type {Part[]} */
  const open = [{ tag: "", own: {}, children: [] }];
  for (const [, closes, tag, rest] of svg.matchAll(/<(\/?)([^\s>]+)([^>]*)>/g)) {
    if (!(open.length === 1 || (closes && tag === "svg") ? tag === "svg" : TAGS.includes(tag))) return null;
    if (!closes) {
      const pairs = [...rest.matchAll(/ (?!data-)([^\s="]+)="([^"]*)"/g)].map(([, name, value]) => [name, value]);
      if (!pairs.every(([name, value]) => Object.hasOwn(PLAIN, name) && PLAIN[name].test(value))) return null;
      const part = { tag, own: Object.fromEntries(pairs), children: [] };
      if (part.own.opacity && (tag === "g" || tag === "svg")) return null;
      open[open.length - 1].children.push(part);
      open.push(part);
    }
    if (closes || rest.endsWith("/")) open.pop();
  }
  const [root] = open[0].children;
  return root?.own.viewBox ? root : null;
}

/** @param {Part} part */
function outline({ tag, own }) {
  const path = new Path2D(own.d);
  const [x, y, cx, cy, width, height] = ["x", "y", "cx", "cy", "width", "height"].map((name) => Number(own[name] ?? 0));
  const [rx, ry] = [own.rx ?? own.ry, own.ry ?? own.rx].map((radius) => Number(radius ?? own.r ?? 0));
  if (tag === "rect") path.roundRect(x, y, width, height, { x: Math.min(rx, width / 2), y: Math.min(ry, height / 2) });
  else if (tag !== "path") path.ellipse(cx, cy, rx, ry, 0, 0, 2 * Math.PI);
  return path;
}

/**
 * @param {OffscreenCanvasRenderingContext2D} pen
 * @param {string} transform
 */
function move(pen, transform) {
  for (const [, name, values] of transform.matchAll(/(\w+)\((.*?)\)/g)) {
    const [a, b, c, d, e, f] = values.split(/[ ,]+/).map(Number);
    if (name === "translate") pen.translate(a, b ?? 0);
    else if (name === "scale") pen.scale(a, b ?? a);
    else if (name === "matrix") pen.transform(a, b, c, d, e, f);
    else {
      pen.translate(b ?? 0, c ?? 0);
      pen.rotate((a * Math.PI) / 180);
      pen.translate(-(b ?? 0), -(c ?? 0));
    }
  }
}

/**
 * @param {OffscreenCanvasRenderingContext2D} pen
 * @param {Part} part
 * @param {Attributes} inherited
 */
function draw(pen, part, inherited) {
  if (part.own.display === "none") return;
  const style = { ...inherited, ...part.own };
  pen.save();
  move(pen, part.own.transform ?? "");
  if (part.tag === "g" || part.tag === "svg") {
    for (const child of part.children) draw(pen, child, style);
  } else {
    const [path, opacity] = [outline(part), Math.min(1, Number(style.opacity ?? 1))];
    Object.assign(pen, { fillStyle: style.fill, globalAlpha: opacity * Number(style["fill-opacity"] ?? 1) });
    if (style.fill !== "none") pen.fill(path);
    const lineWidth = Number(style["stroke-width"] ?? 1);
    Object.assign(pen, { strokeStyle: style.stroke, globalAlpha: opacity, lineWidth, miterLimit: 4 });
    Object.assign(pen, { lineCap: style["stroke-linecap"], lineJoin: style["stroke-linejoin"] });
    if (style.stroke !== "none" && lineWidth) pen.stroke(path);
  }
  pen.restore();
}

/**
 * @param {Part} root
 * @param {number} pixels along each side
 */
export function bitmapOf(root, pixels) {
  const sheet = new OffscreenCanvas(pixels, pixels);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (sheet.getContext("2d"));
  const [left, top, side] = root.own.viewBox.split(" ").map(Number);
  pen.scale(pixels / side, pixels / side);
  pen.translate(-left, -top);
  draw(pen, root, { fill: "#000", stroke: "none", "stroke-linecap": "butt", "stroke-linejoin": "miter" });
  return sheet.transferToImageBitmap();
}
