// The main thread's side of painting. `paint-worker.js` is the other end.
/** @import { BitmapRequest, FontFiles, Host, PixelSize, SiteConfig } from "./types.js" */
/** @import { PainterMessage, PainterReport } from "./types.js" */
import { reportFailure } from "./dom.js";
import { decodePicture } from "./image-decoder.js";

const FRAME_BUDGET_MS = 3; // once a frame has taken this long, the next step of decoding waits for the frame after

/**
 * Sends draw lists to the painting worker, and decodes the pictures that it requests, which a worker cannot do.
 * Decoding is done in steps, with pauses between them, so that it never holds a frame up for long.
 */
export class Renderer {
  /**
   * @param {HTMLCanvasElement} canvasElement from here on, only the worker can draw on it
   * @param {SiteConfig} config
   * @param {FontFiles} fonts
   */
  constructor(canvasElement, config, fonts) {
    this.config = config;
    /** Whether the latest draw list has been painted, with all of its pictures. */
    this.isUpToDate = false;
    /** Whether the picture on the screen lacks a bitmap, which makes decoding urgent. */
    this.isMissingBitmaps = true;
    this.lastSent = { drawListJson: "", width: 0, height: 0 };
    this.frameNumber = 0;
    this.frameStart = 0;
    /** @type {BitmapRequest | null} one that the worker has made, and on which decoding has not begun */
    this.waitingRequest = null;
    this.resumeDecoding = () => {};

    this.worker = new Worker(new URL("paint-worker.js", import.meta.url), { type: "module" });
    this.worker.onmessage = (event) => this.receive(event.data);
    this.worker.onerror = () =>
      reportFailure("The game's picture could not be drawn. Check your connection, and try again.");
    const canvas = canvasElement.transferControlToOffscreen();
    this.send({ type: "start", canvas, fonts, feetShare: config.feetShare }, [canvas]);
  }

  /**
   * Posts a message to the painting worker.
   * @param {PainterMessage} message
   * @param {Transferable[]} transfer what in it is to be handed over instead of copied
   */
  send(message, transfer = []) {
    this.worker.postMessage(message, transfer);
  }

  /**
   * Notes what the worker has painted, and any bitmap that it asks for.
   * @param {PainterReport} report
   */
  receive({ frameNumber, isComplete, request }) {
    this.waitingRequest ??= request;
    this.isMissingBitmaps = !isComplete;
    this.isUpToDate = isComplete && frameNumber === this.frameNumber;
  }

  /**
   * Has a draw list painted at a size, unless both are the same as last time.
   * @param {string} drawListJson
   * @param {PixelSize} size
   */
  show(drawListJson, size) {
    const last = this.lastSent;
    if (drawListJson === last.drawListJson && size.width === last.width && size.height === last.height) return;
    this.lastSent = { drawListJson, ...size };
    this.isUpToDate = false;
    this.frameNumber += 1;
    this.send({ type: "frame", drawListJson, size, frameNumber: this.frameNumber });
  }

  /**
   * Lets decoding take its next step in this frame, or starts on a new request.
   * @param {Host} host
   * @param {number} frameStart when this frame's work began, by `performance.now()`
   */
  continueDecoding(host, frameStart) {
    this.frameStart = frameStart;
    this.resumeDecoding();
    const request = this.waitingRequest;
    this.waitingRequest = null;
    if (request) this.answerRequest(request, host);
  }

  /**
   * Waits for the next `continueDecoding`, unless the screen lacks a picture and this frame has time to spare.
   * @returns {Promise<void>}
   */
  pauseDecoding() {
    const hasTimeToSpare = performance.now() - this.frameStart <= FRAME_BUDGET_MS;
    if (this.isMissingBitmaps && hasTimeToSpare) return Promise.resolve();
    return new Promise((resolve) => {
      this.resumeDecoding = resolve;
    });
  }

  /**
   * Decodes a picture and sends it to the worker. That waits for each answer before it asks again, so a picture that
   * fails is answered too, with an empty bitmap.
   * @param {BitmapRequest} request
   * @param {Host} host
   */
  async answerRequest(request, host) {
    let picture;
    try {
      picture = await decodePicture(request, host, this.config, () => this.pauseDecoding());
    } catch (error) {
      console.error(error);
      picture = await createImageBitmap(new ImageData(1, 1));
    }
    if (picture instanceof ImageBitmap) this.send({ type: "bitmap", bitmap: picture }, [picture]);
    else this.send({ type: "flatSvg", root: picture, side: request.width });
  }
}
