// Synthesises tunes off the main thread. `audio.js` is the other end.
/** @import { SynthReport } from "./types.js" */
import { render } from "./synth.js";

addEventListener("message", (event) => {
  const { id, tune, sampleRate } = event.data;
  /** @type {SynthReport} */
  const report = { id, samples: render(tune, sampleRate) };
  postMessage(report, { transfer: [report.samples.buffer] });
});
