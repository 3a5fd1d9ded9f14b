// Starts the game, and runs its frames. Each frame is one call into Python, which returns what to show.
/** @import { Downloads } from "./loading.js" */
/** @import { Alert, Failure, Host, HostOptions, PageUpdate, PlayerEvent, SendEvent, SiteConfig } from "./types.js" */
import { AudioPlayer } from "./audio.js";
import { byId, reportFailure } from "./dom.js";
import { createTextMeasurer, loadFonts } from "./fonts.js";
import { Gamepads, listenForBlur, listenToKeyboard, listenToPointers } from "./input.js";
import { MissingFile, startDownloads, startPython } from "./loading.js";
import { announce, Overlay } from "./overlay.js";
import { Renderer } from "./renderer.js";
import { SaveDialog } from "./save-dialog.js";
import { Stage } from "./stage.js";
import { Store } from "./store.js";
import { Toolbar } from "./toolbar.js";
import { setLanguage, tr } from "./words.js";

const SEED_PATTERN = /^-?\d{1,30}$/;

/** @type {SiteConfig} */
const config = JSON.parse(byId("site-config").textContent ?? "");
/** @type {PlayerEvent[]} what the player has done since the last frame */
const pendingEvents = [];

/** @type {SendEvent} */
function sendEvent(event) {
  pendingEvents.push(event);
}

/** The running game. It passes the player's events to Python, and each of Python's frames to the parts of the page. */
class GameLoop {
  /** @param {{ host: Host, stage: Stage, store: Store, audio: AudioPlayer, renderer: Renderer }} parts */
  constructor({ host, stage, store, audio, renderer }) {
    this.host = host;
    this.stage = stage;
    this.audio = audio;
    this.renderer = renderer;
    this.overlay = new Overlay(sendEvent);
    this.saveDialog = new SaveDialog(host, store, sendEvent);
    this.toolbar = new Toolbar(config, this.saveDialog, sendEvent);
    this.previousTime = performance.now();
    /** @type {PageUpdate | null} */
    this.previousUpdate = null;

    const input = {
      sendEvent,
      setTouch: (/** @type {boolean} */ isTouch) => stage.setTouch(isTouch),
      screenKind: () => this.overlay.screen?.kind,
    };
    this.gamepads = new Gamepads(input);
    listenToKeyboard(input);
    listenToPointers(input);
    listenForBlur(input);
  }

  /** Replaces the loading screen with the game's first frame, and goes on from there. */
  start() {
    byId("loading").hidden = true;
    byId("stage").hidden = false;
    byId("toolbar").hidden = false;
    this.runFrame(this.previousTime);
    performance.mark("first screen");
  }

  /**
   * Runs one frame and asks for the next, unless the game has failed.
   * @param {number} time in milliseconds
   */
  runFrame(time) {
    const frameStart = performance.now();
    this.stage.fitToWindow();
    this.gamepads.poll();
    const isPaused = this.stage.needsRotating || this.saveDialog.isOpen;
    const seconds = isPaused ? 0 : Math.max(0, time - this.previousTime) / 1000;
    this.previousTime = time;

    const eventsJson = JSON.stringify(pendingEvents.splice(0));
    const [updateJson, drawListJson] = this.host.run_frame(seconds, eventsJson).split("\n");
    /** @type {PageUpdate | Failure} */
    const update = JSON.parse(updateJson);
    if ("failure" in update) {
      reportFailure(`${tr("The game cannot go on. Its save is as it was at your last choice.")}\n${update.failure}`);
      return;
    }
    this.present(update, drawListJson, frameStart);
    requestAnimationFrame((nextTime) => this.runFrame(nextTime));
  }

  /**
   * Shows a frame. A new screen's work is spread out, so that no frame is slow: its first frame only draws it, the
   * second builds its elements, and pictures are decoded after that.
   * @param {PageUpdate} update
   * @param {string} drawListJson
   * @param {number} frameStart
   */
  present(update, drawListJson, frameStart) {
    this.renderer.show(drawListJson, this.stage.pixelSize);
    for (const name of update.sounds) this.audio.playEffect(name);

    if (this.previousUpdate) this.updatePage(this.previousUpdate);
    const isScreenNew = Boolean(update.announcements || this.previousUpdate?.announcements);
    if (!isScreenNew) this.renderer.continueDecoding(this.host, frameStart);
    this.previousUpdate = update;
    this.stage.setBusy(!this.renderer.isUpToDate);
  }

  /**
   * Brings the page's elements and its music into line with what has changed.
   * @param {PageUpdate} update
   */
  updatePage({ translations, announcements, screen }) {
    if (translations) setLanguage(this.host.language(), translations);
    if (announcements) announce(announcements);
    if (screen) {
      this.overlay.show(screen);
      this.toolbar.update(screen);
      this.audio.setMusic(screen.game ?? "", screen.tune, screen.volumes);
    }
  }
}

/**
 * Gathers what Python needs to know as it starts, from the site, the page's address and the device.
 * @param {Stage} stage
 * @param {Alert[]} storageAlerts
 * @returns {HostOptions}
 */
function hostOptions(stage, storageAlerts) {
  const query = new URLSearchParams(location.search);
  const alerts = [...storageAlerts];
  let seed = query.get("seed")?.trim() ?? "";
  if (seed && !SEED_PATTERN.test(seed)) {
    alerts.push(["The seed in this link is no whole number.", "A new one is used instead."]);
    seed = "";
  }
  return {
    pack: config.pack,
    allowCode: config.allowCode,
    game: query.get("game") ?? "",
    seed,
    language: query.get("language") ?? "",
    alerts,
    touch: stage.isTouch,
    scale: stage.scale,
  };
}

/**
 * Loads the game's fonts as soon as they have arrived. Returns them with their files, which the painter needs too.
 * @param {Downloads} downloads
 */
async function receiveFonts(downloads) {
  const [builtIn, pack] = await Promise.all([downloads.font, downloads.packFont]);
  const files = { builtIn, pack };
  return { files, faces: await loadFonts(files) };
}

/** Registers the service worker, which lets the game be played offline after this visit. */
async function enableOfflinePlay() {
  try {
    await navigator.serviceWorker.register("offline.js");
  } catch {
    // Where a browser allows no service worker, the game plays only online.
  }
}

/** Loads everything, and starts the game. */
async function main() {
  const downloads = startDownloads(config);
  const store = new Store(config.storageName);
  const [{ python, hostModule }, storageAlerts, fonts, tuneLibrary] = await Promise.all([
    startPython(config, downloads),
    store.open(),
    receiveFonts(downloads),
    downloads.tunes.then((file) => JSON.parse(new TextDecoder().decode(file))),
    Promise.all(Object.values(downloads)), // so that the first download to fail is reported at once
  ]);

  for (const face of fonts.faces) document.fonts.add(face);
  const stage = new Stage(sendEvent);
  const renderer = new Renderer(stage.canvas, config, fonts.files);
  /** @type {Host} */
  const host = hostModule.Host(JSON.stringify(hostOptions(stage, storageAlerts)), store, createTextMeasurer());
  Object.assign(window, { duelkit: { python, host } }); // for the console, tests and benchmarks
  const audio = new AudioPlayer(tuneLibrary, host);
  new GameLoop({ host, stage, store, audio, renderer }).start();
  await enableOfflinePlay();
}

/**
 * Tells the player why the game did not start.
 * @param {unknown} error
 */
function reportStartFailure(error) {
  console.error(error);
  if (error instanceof MissingFile) {
    reportFailure(`Part of the game failed to arrive (${error.message}). Check your connection, and try again.`);
  } else {
    const lastLine = String(error).trim().split("\n").pop(); // of a Python traceback, that is the exception itself
    reportFailure(`This browser could not start the game.\n${lastLine}`);
  }
}

main().catch(reportStartFailure);
