// Parses and draws flat SVGs: those made only of groups and of simple shapes in plain colours, as most rigs are.
// A browser opens an SVG file only on the main thread, and to do that for each pose would take most of a frame.
// A flat one can be drawn by the painting worker instead, with the canvas's own paths.
/** @import { SvgNode } from "./types.js" */

/** @typedef {SvgNode["attributes"]} Attributes */

const NUMBER_PATTERN = String.raw`-?(\d+\.?\d*|\.\d+)(e-?\d+)?`;
const NUMBER = new RegExp(`^${NUMBER_PATTERN}$`);
const UNSIGNED_NUMBER = /^(\d+\.?\d*|\.\d+)$/;
const PLAIN_PAINT = /^(none|#([\da-f]{3}){1,2})$/i;
const ANYTHING = /^/;
const TRANSFORM_PATTERN = String.raw`(translate|scale|rotate|matrix)\(${NUMBER_PATTERN}([ ,]+${NUMBER_PATTERN})*\)`;
const SQUARE_VIEW_BOX = new RegExp(String.raw`^${NUMBER_PATTERN} ${NUMBER_PATTERN} (?<side>[1-9][\d.]*) \k<side>$`);

/** @type {Record<string, RegExp>} the attributes that a flat SVG may have, with the values that each may take */
const SUPPORTED_ATTRIBUTES = {
  x: NUMBER,
  y: NUMBER,
  cx: NUMBER,
  cy: NUMBER,
  r: UNSIGNED_NUMBER,
  rx: UNSIGNED_NUMBER,
  ry: UNSIGNED_NUMBER,
  width: UNSIGNED_NUMBER,
  height: UNSIGNED_NUMBER,
  d: /^[^&]*$/,
  fill: PLAIN_PAINT,
  stroke: PLAIN_PAINT,
  opacity: UNSIGNED_NUMBER,
  "fill-opacity": UNSIGNED_NUMBER,
  "stroke-width": UNSIGNED_NUMBER,
  "stroke-linecap": /^(butt|round|square)$/,
  "stroke-linejoin": /^(miter|round|bevel)$/,
  display: /^(none|inline)$/,
  transform: new RegExp(String.raw`^\s*(${TRANSFORM_PATTERN}\s*)*$`),
  viewBox: SQUARE_VIEW_BOX,
  id: ANYTHING,
  xmlns: ANYTHING,
};
const SUPPORTED_INNER_TAGS = ["g", "path", "circle", "ellipse", "rect"];
const CONTAINER_TAGS = ["svg", "g"];

const TAG = /<(\/?)([^\s>]+)([^>]*)>/g; // a closing tag's slash, the name, and the rest
const ATTRIBUTE = / (?!data-)([^\s="]+)="([^"]*)"/g; // a name and a value; `data-` attributes only matter for posing
const TRANSFORM_STEP = /(\w+)\((.*?)\)/g; // a function's name, and its arguments

// As the SVG standard gives them.
const DEFAULT_STYLE = { fill: "#000", stroke: "none", "stroke-linecap": "butt", "stroke-linejoin": "miter" };
const DEFAULT_MITER_LIMIT = 4;

/**
 * Parses an opening tag's attributes into a node with no children yet. Returns null if any of them is not supported.
 * @param {string} tag
 * @param {string} attributesText
 * @returns {SvgNode | null}
 */
function parseNode(tag, attributesText) {
  /** @type {Attributes} */
  const attributes = {};
  for (const [, name, value] of attributesText.matchAll(ATTRIBUTE)) {
    const isSupported = Object.hasOwn(SUPPORTED_ATTRIBUTES, name) && SUPPORTED_ATTRIBUTES[name].test(value);
    if (!isSupported) return null;
    attributes[name] = value;
  }
  // A translucent group must be drawn whole and then faded, or its overlapping shapes would show through each other.
  if (attributes.opacity && CONTAINER_TAGS.includes(tag)) return null;
  return { tag, attributes, children: [] };
}

/**
 * Parses a posed rig into a tree, or returns null if anything in it is not flat.
 * @param {string} svg as Python has written it: well formed, with no comments, entities or single quotes to allow for
 * @returns {SvgNode | null}
 */
export function parseFlatSvg(svg) {
  /** @type {SvgNode} */
  const topLevel = { tag: "", attributes: {}, children: [] };
  const openNodes = [topLevel];
  for (const [, closingSlash, tag, rest] of svg.matchAll(TAG)) {
    const parent = openNodes[openNodes.length - 1];
    if (closingSlash) {
      if (tag !== parent.tag) return null;
      openNodes.pop();
      continue;
    }
    const isTagSupported = parent === topLevel ? tag === "svg" : SUPPORTED_INNER_TAGS.includes(tag);
    const node = isTagSupported ? parseNode(tag, rest) : null;
    if (!node) return null;
    parent.children.push(node);
    const isSelfClosing = rest.endsWith("/");
    if (!isSelfClosing) openNodes.push(node);
  }
  const [root] = topLevel.children;
  return root?.attributes.viewBox ? root : null;
}

/**
 * Returns the outline of a path, a rectangle, a circle or an ellipse.
 * @param {SvgNode} node
 */
function outlineOf({ tag, attributes }) {
  const path = new Path2D(attributes.d);
  if (tag === "path") return path;

  const number = (/** @type {string} */ name) => Number(attributes[name] ?? 0);
  const radiusX = Number(attributes.rx ?? attributes.ry ?? attributes.r ?? 0);
  const radiusY = Number(attributes.ry ?? attributes.rx ?? attributes.r ?? 0);
  if (tag === "rect") {
    const width = number("width");
    const height = number("height");
    const cornerRadii = { x: Math.min(radiusX, width / 2), y: Math.min(radiusY, height / 2) };
    path.roundRect(number("x"), number("y"), width, height, cornerRadii);
  } else {
    path.ellipse(number("cx"), number("cy"), radiusX, radiusY, 0, 0, 2 * Math.PI);
  }
  return path;
}

/**
 * Applies the value of an SVG `transform` attribute to a context.
 * @param {OffscreenCanvasRenderingContext2D} context
 * @param {string} transform
 */
function applyTransform(context, transform) {
  for (const [, name, argumentsText] of transform.matchAll(TRANSFORM_STEP)) {
    const values = argumentsText.split(/[ ,]+/).map(Number);
    if (name === "translate") {
      const [x, y = 0] = values;
      context.translate(x, y);
    } else if (name === "scale") {
      const [x, y = x] = values;
      context.scale(x, y);
    } else if (name === "rotate") {
      const [degrees, pivotX = 0, pivotY = 0] = values;
      context.translate(pivotX, pivotY);
      context.rotate((degrees * Math.PI) / 180);
      context.translate(-pivotX, -pivotY);
    } else {
      const [a, b, c, d, e, f] = values; // the standard's own names for the entries of a matrix
      context.transform(a, b, c, d, e, f);
    }
  }
}

/**
 * Fills an outline and then strokes it, as far as its style asks for each.
 * @param {OffscreenCanvasRenderingContext2D} context
 * @param {Path2D} outline
 * @param {Attributes} style
 */
function paintOutline(context, outline, style) {
  const opacity = Math.min(1, Number(style.opacity ?? 1));
  if (style.fill !== "none") {
    context.fillStyle = style.fill;
    context.globalAlpha = opacity * Number(style["fill-opacity"] ?? 1);
    context.fill(outline);
  }
  const strokeWidth = Number(style["stroke-width"] ?? 1);
  if (style.stroke !== "none" && strokeWidth > 0) {
    context.strokeStyle = style.stroke;
    context.globalAlpha = opacity;
    context.lineWidth = strokeWidth;
    context.lineCap = /** @type {CanvasLineCap} */ (style["stroke-linecap"]);
    context.lineJoin = /** @type {CanvasLineJoin} */ (style["stroke-linejoin"]);
    context.miterLimit = DEFAULT_MITER_LIMIT;
    context.stroke(outline);
  }
}

/**
 * Draws a node and all that it contains.
 * @param {OffscreenCanvasRenderingContext2D} context
 * @param {SvgNode} node
 * @param {Attributes} inheritedStyle
 */
function drawNode(context, node, inheritedStyle) {
  if (node.attributes.display === "none") return;
  const style = { ...inheritedStyle, ...node.attributes };
  context.save();
  applyTransform(context, node.attributes.transform ?? "");
  if (CONTAINER_TAGS.includes(node.tag)) {
    for (const child of node.children) drawNode(context, child, style);
  } else {
    paintOutline(context, outlineOf(node), style);
  }
  context.restore();
}

/**
 * Draws what `parseFlatSvg` returned as a square bitmap.
 * @param {SvgNode} root
 * @param {number} side in pixels
 */
export function rasteriseFlatSvg(root, side) {
  const canvas = new OffscreenCanvas(side, side);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [viewLeft, viewTop, viewSide] = root.attributes.viewBox.split(" ").map(Number);
  context.scale(side / viewSide, side / viewSide);
  context.translate(-viewLeft, -viewTop);
  drawNode(context, root, DEFAULT_STYLE);
  return canvas.transferToImageBitmap();
}
