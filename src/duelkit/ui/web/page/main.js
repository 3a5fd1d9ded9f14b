// Starts the game, and runs its frames: one call into Python for each, which gives back what to show.
/** @import { Frame, Host, PlayerEvent, Site } from "./types.js" */
import { Sound } from "./audio.js";
import { announce, Overlay } from "./controls.js";
import { listenToKeys, listenToPads, listenToPointers } from "./devices.js";
import { byId, fail } from "./dom.js";
import { download, MissingFile, startPython } from "./loading.js";
import { loadFonts, ruler } from "./painter.js";
import { Easel } from "./renderer.js";
import { Stage } from "./stage.js";
import { Store } from "./store.js";
import { setUpRail } from "./toolbar.js";
import { speak, tr } from "./words.js";

/** @type {Site} */
const site = JSON.parse(byId("site").textContent ?? "");
/** @type {PlayerEvent[]} */
const events = [];
const send = (/** @type {PlayerEvent} */ event) => void events.push(event);

/**
 * @param {Host} host
 * @param {Stage} stage
 * @param {Store} store
 * @param {Sound} sound
 * @param {Easel} easel
 */
function play(host, stage, store, sound, easel) {
  const overlay = new Overlay(send);
  const updateRail = setUpRail(site, host, store, send);
  const used = (/** @type {boolean} */ touch) => stage.setTouch(touch);
  const pollPads = listenToPads(send, used);
  listenToKeys(send, used);
  listenToPointers(send, used, () => overlay.now?.kind);
  addEventListener("blur", () => send(["blur"]));
  document.addEventListener("visibilitychange", () => send(["blur"]));
  const saveBox = /** @type {HTMLDialogElement} */ (byId("save-box"));
  let before = performance.now();
  /** @type {Frame | null} */
  let previous = null;

  /** @param {Frame} frame */
  function updatePage(frame) {
    if (frame.words) speak(frame.words, host.language());
    if (frame.lines) announce(frame.lines);
    if (frame.controls) {
      overlay.show(frame.controls);
      updateRail(frame.controls);
      sound.setTune(frame.controls.game ?? "", frame.controls.tune, frame.controls.gains);
    }
  }

  /** @param {number} now */
  function step(now) {
    const began = performance.now();
    stage.fit();
    pollPads();
    const seconds = stage.upright || saveBox.open ? 0 : Math.max(0, now - before) / 1000;
    before = now;
    const [news, drawList] = host.frame(seconds, JSON.stringify(events.splice(0))).split("\n");
    /** @type {Frame} */
    const frame = JSON.parse(news);
    if (frame.failure)
      return fail(`${tr("The game cannot go on. Its save is as it was at your last choice.")}\n${frame.failure}`);
    easel.show(drawList, stage.pixels);
    for (const name of frame.sounds) sound.effect(name);
    // A new screen's first frame has enough to do, so its elements follow in the next, and pictures after that.
    if (previous) updatePage(previous);
    if (!frame.lines && !previous?.lines) easel.work(host, began);
    previous = frame;
    const busy = String(!easel.isShown);
    if (stage.canvas.ariaBusy !== busy) stage.canvas.ariaBusy = busy;
    requestAnimationFrame(step);
  }

  byId("loading").hidden = true;
  byId("stage").hidden = byId("rail").hidden = false;
  step(before);
  performance.mark("first screen");
}

async function start() {
  const files = download(site);
  const store = new Store(site.name);
  const fonts = Promise.all([files.font, files.ownFont]);
  const tunes = files.tunes.then((file) => JSON.parse(new TextDecoder().decode(file)));
  const arrivals = Promise.all(Object.values(files));
  const [{ python, module }, alerts, faces, notes] = await Promise.all([
    startPython(site, files),
    store.open(),
    fonts.then(loadFonts),
    tunes,
    arrivals,
  ]);
  for (const face of faces) document.fonts.add(face);
  const link = new URLSearchParams(location.search);
  const seed = link.get("seed")?.trim() ?? "";
  const isSeed = /^-?\d{1,30}$/.test(seed);
  if (seed && !isSeed) alerts.push(["The seed in this link is no whole number.", "A new one is used instead."]);
  const stage = new Stage(send);
  const easel = new Easel(stage.canvas, site, await fonts);
  const { pack, allowCode } = site;
  const game = link.get("game") ?? "";
  const options = { pack, allowCode, game, seed: isSeed ? seed : "", alerts, touch: stage.touch, scale: stage.scale };
  const language = link.get("language") ?? "";
  const host = module.Host(JSON.stringify({ ...options, language }), store, ruler());
  Object.assign(window, { duelkit: { python, host } }); // for the console, tests and benchmarks
  play(host, stage, store, new Sound(notes, host), easel);
  try {
    await navigator.serviceWorker.register("offline.js");
  } catch {
    // Where a browser allows none, the game plays only online.
  }
}

start().catch((error) => {
  console.error(error);
  fail(
    error instanceof MissingFile
      ? `Part of the game failed to arrive (${error.message}). Check your connection, and try again.`
      : `This browser could not start the game.\n${String(error).trim().split("\n").pop()}`,
  );
});
