// Tunes from note data, as `sdl/synth.py` makes them. NumPy would add 5 MB to the page; a test holds the two together.
/** @import { Tune } from "./types.js" */

const EDGE_SECONDS = 0.006;
const TAU = 2 * Math.PI;
/** @type {Record<string, (harmonic: number) => number>} */
const STRENGTHS = {
  sine: (n) => Number(n === 1),
  drums: (n) => Number(n === 1),
  square: (n) => (n % 2) / n,
  saw: (n) => 0.7 / n,
  pulse: (n) => Math.sin((Math.PI * n) / 4) / n,
  triangle: (n) => ((n % 2) * (-1) ** Math.floor(n / 2)) / n ** 2,
};

/** As `numbers.round_nearest`, which forgives a float that falls just short of a half. */
const nearest = (/** @type {number} */ value) => Math.round(value + 1e-9);

/** @param {number} index */
function noise(index) {
  let bits = Math.imul(index + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca77);
  return ((bits ^ (bits >>> 13)) >>> 0) / 2 ** 31 - 1;
}

/**
 * @param {number | string} sound
 * @param {string} wave
 * @param {number} rate
 * @returns {(time: number, index: number) => number}
 */
function source(sound, wave, rate) {
  if (sound === "k") return (t) => Math.sin(TAU * (48 * t + 4.5 * (1 - Math.exp(-28 * t)))) * Math.exp(-13 * t) * 1.5;
  if (sound === "s") return (t, index) => (0.7 * noise(index) + 0.4 * Math.sin(TAU * 185 * t)) * Math.exp(-20 * t);
  if (typeof sound === "string") return (t, index) => 0.25 * (noise(index + 1) - noise(index)) * Math.exp(-65 * t);
  const frequency = 440 * 2 ** ((sound - 69) / 12);
  const cycle = new Float32Array(1024);
  for (let n = 1; n < Math.max(2, Math.min(24, Math.floor(rate / 2.2 / frequency))); n++) {
    const strength = STRENGTHS[wave](n);
    for (let at = 0; at < 1024 && strength; at++) cycle[at] += strength * Math.sin((TAU * n * at) / 1024);
  }
  return (t) => cycle[Math.floor(t * frequency * 1024) % 1024];
}

/**
 * @param {Tune["voices"][number]} voice
 * @param {number} perBeat
 * @param {number} rate
 */
function play({ wave, volume, decay, notes }, perBeat, rate) {
  const track = new Float32Array(nearest(notes.reduce((sum, [, beats]) => sum + beats, 0) * perBeat));
  /** @type {Map<string, Float32Array>} */
  const made = new Map();
  let beat = 0;
  for (const [sound, beats] of notes) {
    const start = nearest(beat * perBeat);
    beat += beats;
    if (sound === "r") continue;
    let samples = made.get(`${sound} ${beats}`);
    if (!samples) {
      const at = source(sound, wave, rate);
      samples = new Float32Array(Math.floor(beats * perBeat)).map((_, index, all) => {
        const edge = Math.min(1, Math.min(index, all.length - 1 - index) / rate / EDGE_SECONDS);
        return at(index / rate, index) * edge * Math.exp((-decay * index) / rate) * volume;
      });
      made.set(`${sound} ${beats}`, samples);
    }
    for (let index = 0; index < samples.length && start + index < track.length; index++)
      track[start + index] += samples[index];
  }
  return track;
}

/**
 * Shorter voices repeat to the length of the longest.
 * @param {Tune} tune
 * @param {number} rate
 */
export function render(tune, rate) {
  const tracks = tune.voices.map((voice) => play(voice, (rate * 60) / tune.tempo, rate));
  const mixed = new Float32Array(Math.max(...tracks.map((track) => track.length)));
  for (const track of tracks) {
    for (let index = 0; index < mixed.length; index++) mixed[index] += track[index % track.length];
  }
  const peak = mixed.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0) || 1;
  return mixed.map((sample) => (sample * tune.loudness) / peak);
}
