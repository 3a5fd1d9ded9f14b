// Hands draw lists to `paint-worker.js`, and makes the pictures that it orders.
/** @import { Host, Job, Site } from "./types.js" */

import { fail } from "./dom.js";
import { develop } from "./image-decoder.js";

const SPARE_MS = 3; // a frame that has taken longer leaves the next step of a picture to the frame after

export class Easel {
  /**
   * @param {HTMLCanvasElement} element
   * @param {Site} site
   * @param {ArrayBuffer[]} fonts
   */
  constructor(element, site, fonts) {
    this.site = site;
    this.serial = this.frameBegan = 0;
    this.list = this.size = "";
    /** @type {Job | null} */
    this.job = null;
    this.worker = new Worker(new URL("paint-worker.js", import.meta.url), { type: "module" });
    this.worker.onerror = () => fail("The game's picture could not be drawn. Check your connection, and try again.");
    this.worker.onmessage = ({ data }) => {
      this.job ??= data.job;
      this.isWhole = data.whole;
      this.isShown = data.whole && data.serial === this.serial;
    };
    this.isShown = this.isWhole = false;
    this.resume = () => {};
    const canvas = element.transferControlToOffscreen();
    this.worker.postMessage({ canvas, fonts, feet: site.feet }, [canvas]);
  }

  /**
   * @param {string} list as JSON
   * @param {number[]} size in pixels
   */
  show(list, size) {
    if (list === this.list && String(size) === this.size) return;
    [this.list, this.size, this.isShown] = [list, String(size), false];
    this.worker.postMessage({ list, size, serial: ++this.serial });
  }

  /**
   * Until the next frame, unless the picture on the screen is waiting and this frame has time to spare.
   * @returns {Promise<void>}
   */
  pause() {
    return new Promise((resolve) => {
      if (this.isWhole || performance.now() - this.frameBegan > SPARE_MS) this.resume = resolve;
      else resolve();
    });
  }

  /**
   * @param {Host} host
   * @param {number} frameBegan
   */
  async work(host, frameBegan) {
    this.frameBegan = frameBegan;
    this.resume();
    const { job } = this;
    this.job = null;
    if (!job) return;
    // The worker orders one picture at a time, so it must get an answer even for one that fails.
    const made = await develop(job, host, this.site, () => this.pause()).catch((error) => {
      console.error(error);
      return createImageBitmap(new ImageData(1, 1));
    });
    if (made instanceof ImageBitmap) this.worker.postMessage({ bitmap: made }, [made]);
    else this.worker.postMessage({ cutout: made, pixels: job.width });
  }
}
