// Plays music and sound effects: the game's own recordings where it has them, and otherwise synthesised tunes.
/** @import { Host, SynthReport, Tune, TuneLibrary, Volumes } from "./types.js" */

const MAX_CACHED_TUNES = 4;
const FADE_SECONDS = 0.35;
const RECORDING_SAMPLE_RATE = 44_100;

/** @typedef {{ source: AudioBufferSourceNode, volume: GainNode }} Playback a sound that has been started */

/** Makes audio from notes, in `synth-worker.js`. */
class Synthesiser {
  /** @param {number} sampleRate */
  constructor(sampleRate) {
    this.sampleRate = sampleRate;
    this.nextId = 0;
    /** @type {Map<number, (buffer: AudioBuffer) => void>} how to settle each unanswered request, by its id */
    this.resolvers = new Map();
    this.worker = new Worker(new URL("synth-worker.js", import.meta.url), { type: "module" });
    this.worker.onmessage = (event) => this.receive(event.data);
  }

  /**
   * Returns a tune's audio, once the worker has made it.
   * @param {Tune} tune
   * @returns {Promise<AudioBuffer>}
   */
  render(tune) {
    const id = this.nextId++;
    this.worker.postMessage({ id, tune, sampleRate: this.sampleRate });
    return new Promise((resolve) => this.resolvers.set(id, resolve));
  }

  /**
   * Settles a request with the samples that the worker has made for it.
   * @param {SynthReport} report
   */
  receive({ id, samples }) {
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: this.sampleRate });
    buffer.copyToChannel(samples, 0);
    this.resolvers.get(id)?.(buffer);
    this.resolvers.delete(id);
  }
}

/**
 * Starts to play a buffer, and returns the nodes by which it can be turned down or stopped.
 * @param {AudioContext} context
 * @param {AudioBuffer} buffer
 * @param {{ gain: number, loop: boolean }} options
 * @returns {Playback}
 */
function startPlayback(context, buffer, { gain, loop }) {
  const source = new AudioBufferSourceNode(context, { buffer, loop });
  const volume = new GainNode(context, { gain });
  source.connect(volume).connect(context.destination);
  source.start();
  return { source, volume };
}

/**
 * Fades a sound to silence, and then stops it.
 * @param {AudioContext} context
 * @param {Playback} playback
 */
function fadeOut(context, { source, volume }) {
  volume.gain.setTargetAtTime(0, context.currentTime, FADE_SECONDS / 4); // four time constants leave under 2%
  source.stop(context.currentTime + FADE_SECONDS);
}

/** The page's sound. It is silent until the first touch or key, since a browser allows no sound before one. */
export class AudioPlayer {
  /**
   * @param {TuneLibrary} library
   * @param {Host} host
   */
  constructor(library, host) {
    this.library = library;
    this.host = host;
    this.synthesiser = new Synthesiser(library.sampleRate);
    /** @type {AudioContext | null} */
    this.context = null;
    /** @type {Volumes} */
    this.volumes = { music: 0, effects: 0 };

    /** @type {Map<string, AudioBuffer>} by name */
    this.synthesisedEffects = new Map();
    /** @type {Map<string, Promise<AudioBuffer | null>>} by name; null where the game has no recording */
    this.recordedEffects = new Map();
    /** @type {Map<string, AudioBuffer | null>} by `game/name`, the oldest first; null while one is loading */
    this.tunes = new Map();
    /** The key of the tune that should be playing; empty for silence. */
    this.wantedTune = "";
    /** @type {{ key: string, playback: Playback } | null} */
    this.playingTune = null;

    for (const [name, tune] of Object.entries(library.effects)) {
      this.synthesiser.render(tune).then((buffer) => this.synthesisedEffects.set(name, buffer));
    }
    for (const type of ["pointerup", "keydown", "click"]) {
      addEventListener(type, () => this.unlock(), { capture: true });
    }
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) this.context?.suspend();
      else this.context?.resume();
    });
  }

  /** Opens or resumes the audio device, which a browser allows only during an action of the player's. */
  unlock() {
    if (!window.AudioContext) return;
    this.context ??= new AudioContext();
    if (this.context.state !== "running") this.context.resume().catch(() => {}); // with no device, it stays silent
    this.updateMusic();
  }

  /**
   * Decodes one of the game's own sound files. Returns null if it has none, or if this browser cannot decode it.
   * @param {"music" | "sounds"} folder
   * @param {string} name
   */
  async loadRecording(folder, name) {
    const file = this.host.read_recording(folder, name);
    if (!file) return null;
    const content = file.toJs().slice().buffer; // a copy, since decoding takes the whole buffer over
    file.destroy();
    // An offline context can decode before the player has touched anything.
    const decoder = new OfflineAudioContext({ numberOfChannels: 2, length: 1, sampleRate: RECORDING_SAMPLE_RATE });
    return decoder.decodeAudioData(content).catch(() => null);
  }

  /**
   * Returns a tune's notes: the game's own, or else the built-in ones of that name, or else those of the battle tune.
   * @param {string} game
   * @param {string} name
   */
  findTune(game, name) {
    const { musicByGame, builtInMusic } = this.library;
    const gameMusic = musicByGame[game] ?? {};
    if (Object.hasOwn(gameMusic, name)) return gameMusic[name];
    if (Object.hasOwn(builtInMusic, name)) return builtInMusic[name];
    return builtInMusic.battle;
  }

  /**
   * Sets the tune that should be playing, and the volumes. The tune starts as soon as it has loaded.
   * @param {string} game
   * @param {string} name empty for silence
   * @param {Volumes} volumes
   */
  setMusic(game, name, volumes) {
    this.volumes = volumes;
    this.wantedTune = name ? `${game}/${name}` : "";
    if (name && !this.tunes.has(this.wantedTune)) this.loadTune(this.wantedTune, game, name);
    this.updateMusic();
  }

  /**
   * Loads a tune into the cache, in place of the oldest if that is full.
   * @param {string} key
   * @param {string} game
   * @param {string} name
   */
  async loadTune(key, game, name) {
    if (this.tunes.size >= MAX_CACHED_TUNES) {
      const [oldestKey] = this.tunes.keys();
      this.tunes.delete(oldestKey);
    }
    this.tunes.set(key, null);
    const recording = await this.loadRecording("music", name);
    const buffer = recording ?? (await this.synthesiser.render(this.findTune(game, name)));
    if (this.tunes.has(key)) this.tunes.set(key, buffer); // unless it has been dropped again meanwhile
    this.updateMusic();
  }

  /** Fades out a tune that is no longer wanted, starts the wanted one if it is ready, and applies the volume. */
  updateMusic() {
    const { context } = this;
    if (!context) return;
    if (this.playingTune && this.playingTune.key !== this.wantedTune) {
      fadeOut(context, this.playingTune.playback);
      this.playingTune = null;
    }
    const buffer = this.tunes.get(this.wantedTune);
    if (this.playingTune) {
      this.playingTune.playback.volume.gain.value = this.volumes.music;
    } else if (buffer) {
      const playback = startPlayback(context, buffer, { gain: this.volumes.music, loop: true });
      this.playingTune = { key: this.wantedTune, playback };
    }
  }

  /**
   * Plays a sound effect once: the game's recording of it, or else the synthesised one, if that is ready.
   * @param {string} name
   */
  async playEffect(name) {
    if (!this.recordedEffects.has(name)) this.recordedEffects.set(name, this.loadRecording("sounds", name));
    const buffer = (await this.recordedEffects.get(name)) ?? this.synthesisedEffects.get(name);
    if (buffer && this.context?.state === "running") {
      startPlayback(this.context, buffer, { gain: this.volumes.effects, loop: false });
    }
  }
}
