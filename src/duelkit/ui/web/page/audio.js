// Plays tunes and effects, from the first touch or key: a browser allows no sound before one.
/** @import { Host, Tune, Tunes } from "./types.js" */

const KEPT_TUNES = 4;
const FADE_SECONDS = 0.35;

export class Sound {
  /**
   * @param {Tunes} tunes
   * @param {Host} host
   */
  constructor(tunes, host) {
    this.tunes = tunes;
    this.host = host;
    /** @type {Map<string, Promise<AudioBuffer | null>>} the game's own effects */
    this.recordings = new Map();
    /** @type {Map<string, AudioBuffer | null>} null while it is being rendered */
    this.buffers = new Map();
    this.wanted = "";
    this.gains = [0, 0];
    /** @type {{ key: string, source: AudioBufferSourceNode, volume: GainNode } | null} */
    this.playing = null;
    /** @type {AudioContext | null} */
    this.context = null;
    this.worker = new Worker(new URL("synth-worker.js", import.meta.url), { type: "module" });
    this.worker.onmessage = ({ data: [key, samples] }) => {
      const buffer = new AudioBuffer({ length: samples.length, sampleRate: tunes.rate });
      buffer.copyToChannel(samples, 0);
      if (this.buffers.has(key)) this.buffers.set(key, buffer);
      this.update();
    };
    for (const [name, tune] of Object.entries(tunes.sounds)) this.order(name, tune);
    for (const type of ["pointerup", "keydown", "click"]) addEventListener(type, () => this.wake(), { capture: true });
    document.addEventListener("visibilitychange", () =>
      document.hidden ? this.context?.suspend() : this.context?.resume(),
    );
  }

  wake() {
    if (!window.AudioContext) return;
    this.context ??= new AudioContext();
    if (this.context.state !== "running") this.context.resume().catch(() => {}); // with no device, it plays silently
    this.update();
  }

  /**
   * @param {string} key
   * @param {Tune} tune
   */
  order(key, tune) {
    this.buffers.set(key, null);
    this.worker.postMessage([key, tune, this.tunes.rate]);
  }

  /**
   * One of the game's own files; null if it has none, or this browser cannot decode it.
   * @param {string} folder
   * @param {string} name
   */
  async recording(folder, name) {
    const file = this.host.recording(folder, name);
    if (!file) return null;
    const { buffer } = file.toJs().slice();
    file.destroy();
    return new OfflineAudioContext(2, 1, 44100).decodeAudioData(buffer).catch(() => null);
  }

  /**
   * @param {string} game
   * @param {string} name
   * @param {number[]} gains
   */
  setTune(game, name, gains) {
    const { music } = this.tunes;
    this.gains = gains;
    this.wanted = name && `${game}/${name}`;
    if (name && !this.buffers.has(this.wanted)) {
      const kept = [...this.buffers.keys()].filter((key) => key.includes("/"));
      if (kept.length >= KEPT_TUNES) this.buffers.delete(kept[0]);
      const home = [music[game], music[""]].find((tunes) => tunes && Object.hasOwn(tunes, name));
      const key = this.wanted;
      this.buffers.set(key, null);
      this.recording("music", name).then((buffer) => {
        if (!buffer) return this.order(key, home?.[name] ?? music[""].battle);
        this.buffers.set(key, buffer);
        this.update();
      });
    }
    this.update();
  }

  /**
   * @param {AudioContext} context
   * @param {AudioBuffer} buffer
   * @param {number} gain
   * @param {boolean} loop
   */
  start(context, buffer, gain, loop) {
    const source = new AudioBufferSourceNode(context, { buffer, loop });
    const volume = new GainNode(context, { gain });
    source.connect(volume).connect(context.destination);
    source.start();
    return { source, volume };
  }

  update() {
    const { context } = this;
    if (!context) return;
    if (this.playing && this.playing.key !== this.wanted) {
      this.playing.volume.gain.setTargetAtTime(0, context.currentTime, FADE_SECONDS / 4);
      this.playing.source.stop(context.currentTime + FADE_SECONDS);
      this.playing = null;
    }
    const buffer = this.buffers.get(this.wanted);
    if (this.playing) this.playing.volume.gain.value = this.gains[0];
    else if (buffer) this.playing = { key: this.wanted, ...this.start(context, buffer, this.gains[0], true) };
  }

  /** @param {string} name */
  async effect(name) {
    if (!this.recordings.has(name)) this.recordings.set(name, this.recording("sounds", name));
    const buffer = (await this.recordings.get(name)) ?? this.buffers.get(name);
    if (buffer && this.context?.state === "running") this.start(this.context, buffer, this.gains[1], false);
  }
}
