// Renders tunes off the main thread.
import { render } from "./synth.js";

addEventListener("message", ({ data: [key, tune, rate] }) => {
  const samples = render(tune, rate);
  postMessage([key, samples], { transfer: [samples.buffer] });
});
