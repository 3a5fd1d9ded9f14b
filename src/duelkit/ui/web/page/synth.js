// Synthesises tunes and sound effects from their notes, as `sdl/synth.py` does on the desktop.
// It is written twice because NumPy would add 5 MB to the page. A test checks that the two agree.
/** @import { Note, Tune, Voice } from "./types.js" */

/** @typedef {(seconds: number, index: number) => number} Oscillator gives a note's sample at a time, and of an index */

// A note's sound is a MIDI pitch or one of these letters. The only other letter is for the hi-hat.
const REST = "r";
const KICK_DRUM = "k";
const SNARE_DRUM = "s";

const TAU = 2 * Math.PI;
const FADE_SECONDS = 0.006; // a note fades in and out this quickly, or it would click
const A4_PITCH = 69;
const A4_HERTZ = 440;
const HARMONIC_LIMIT = 24;
const WAVE_TABLE_SIZE = 1024; // the samples in one cycle of a wave

/**
 * Rounds as `numbers.round_nearest` does, which forgives a float that falls just short of a half.
 * @param {number} value
 */
function roundNearest(value) {
  return Math.round(value + 1e-9);
}

/**
 * Returns a sample of white noise, from -1 to 1. It is a hash of the sample's index, so Python can make the same.
 * @param {number} index
 */
function noise(index) {
  let bits = Math.imul(index + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca77);
  return ((bits ^ (bits >>> 13)) >>> 0) / 2 ** 31 - 1;
}

/** @type {Oscillator} a sine wave whose pitch drops quickly to 48 Hz */
function kickDrum(seconds) {
  const cycles = 48 * seconds + 4.5 * (1 - Math.exp(-28 * seconds));
  return Math.sin(TAU * cycles) * Math.exp(-13 * seconds) * 1.5;
}

/** @type {Oscillator} noise over a low tone */
function snareDrum(seconds, index) {
  return (0.7 * noise(index) + 0.4 * Math.sin(TAU * 185 * seconds)) * Math.exp(-20 * seconds);
}

/** @type {Oscillator} the differences between samples of noise, which keep only its high frequencies */
function hiHat(seconds, index) {
  return 0.25 * (noise(index + 1) - noise(index)) * Math.exp(-65 * seconds);
}

/**
 * Returns the amplitude of a harmonic in a shape of wave, from its Fourier series.
 * @param {string} wave
 * @param {number} harmonic from 1
 */
function harmonicStrength(wave, harmonic) {
  const isOdd = harmonic % 2 === 1;
  switch (wave) {
    case "square":
      return isOdd ? 1 / harmonic : 0;
    case "saw":
      return 0.7 / harmonic;
    case "pulse":
      return Math.sin((Math.PI * harmonic) / 4) / harmonic;
    case "triangle":
      return isOdd ? (-1) ** Math.floor(harmonic / 2) / harmonic ** 2 : 0;
    default: // a sine wave, as is a pitched note in a voice of drums
      return harmonic === 1 ? 1 : 0;
  }
}

/**
 * Returns the oscillator for a MIDI pitch. Its wave is built from only those harmonics that the sample rate can carry,
 * since a plain square wave would whistle.
 * @param {number} pitch
 * @param {string} wave
 * @param {number} sampleRate
 * @returns {Oscillator}
 */
function toneOscillator(pitch, wave, sampleRate) {
  const frequency = A4_HERTZ * 2 ** ((pitch - A4_PITCH) / 12);
  const harmonicLimit = Math.max(2, Math.min(HARMONIC_LIMIT, Math.floor(sampleRate / 2.2 / frequency)));
  const waveTable = new Float32Array(WAVE_TABLE_SIZE);
  for (let harmonic = 1; harmonic < harmonicLimit; harmonic++) {
    const strength = harmonicStrength(wave, harmonic);
    if (strength === 0) continue;
    for (let index = 0; index < WAVE_TABLE_SIZE; index++) {
      waveTable[index] += strength * Math.sin((TAU * harmonic * index) / WAVE_TABLE_SIZE);
    }
  }
  return (seconds) => waveTable[Math.floor(seconds * frequency * WAVE_TABLE_SIZE) % WAVE_TABLE_SIZE];
}

/**
 * Returns the oscillator for a note's sound, which is a pitch or a drum.
 * @param {number | string} sound
 * @param {string} wave
 * @param {number} sampleRate
 */
function oscillatorFor(sound, wave, sampleRate) {
  if (typeof sound === "number") return toneOscillator(sound, wave, sampleRate);
  if (sound === KICK_DRUM) return kickDrum;
  if (sound === SNARE_DRUM) return snareDrum;
  return hiHat;
}

/**
 * Returns the samples of one note, with its voice's volume and decay.
 * @param {Note} note
 * @param {Voice} voice
 * @param {number} samplesPerBeat
 * @param {number} sampleRate
 */
function renderNote([sound, beats], voice, samplesPerBeat, sampleRate) {
  const oscillator = oscillatorFor(sound, voice.wave, sampleRate);
  const samples = new Float32Array(Math.floor(beats * samplesPerBeat));
  for (let index = 0; index < samples.length; index++) {
    const seconds = index / sampleRate;
    const secondsToNearerEnd = Math.min(index, samples.length - 1 - index) / sampleRate;
    const fade = Math.min(1, secondsToNearerEnd / FADE_SECONDS);
    samples[index] = oscillator(seconds, index) * fade * Math.exp(-voice.decay * seconds) * voice.volume;
  }
  return samples;
}

/**
 * Returns the samples of one voice, played through once.
 * @param {Voice} voice
 * @param {number} samplesPerBeat
 * @param {number} sampleRate
 */
function renderVoice(voice, samplesPerBeat, sampleRate) {
  const totalBeats = voice.notes.reduce((sum, [, beats]) => sum + beats, 0);
  const track = new Float32Array(roundNearest(totalBeats * samplesPerBeat));
  /** @type {Map<string, Float32Array>} a tune repeats its notes, and each is made only once */
  const renderedNotes = new Map();
  let beat = 0;
  for (const note of voice.notes) {
    const [sound, beats] = note;
    const start = roundNearest(beat * samplesPerBeat);
    beat += beats;
    if (sound === REST) continue;

    const key = `${sound} ${beats}`;
    const samples = renderedNotes.get(key) ?? renderNote(note, voice, samplesPerBeat, sampleRate);
    renderedNotes.set(key, samples);
    const length = Math.min(samples.length, track.length - start);
    for (let index = 0; index < length; index++) track[start + index] += samples[index];
  }
  return track;
}

/**
 * Synthesises a tune as mono samples, with their peak at its loudness. Shorter voices repeat to fill the longest.
 * @param {Tune} tune
 * @param {number} sampleRate
 */
export function render(tune, sampleRate) {
  const samplesPerBeat = (sampleRate * 60) / tune.tempo;
  const tracks = tune.voices.map((voice) => renderVoice(voice, samplesPerBeat, sampleRate));
  const mix = new Float32Array(Math.max(...tracks.map((track) => track.length)));
  for (const track of tracks) {
    for (let index = 0; index < mix.length; index++) mix[index] += track[index % track.length];
  }
  const peak = mix.reduce((loudest, sample) => Math.max(loudest, Math.abs(sample)), 0);
  if (peak === 0) return mix;
  return mix.map((sample) => (sample * tune.loudness) / peak);
}
