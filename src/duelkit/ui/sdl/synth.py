"""Synthesises tunes and sound effects from their notes, as 16-bit mono samples.

`web/page/synth.js` does the same in the browser, and a test checks that the two agree.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from duelkit.engine.base.numbers import round_nearest
from duelkit.packs.music import Note, Tune, Voice, parse_notes

Samples = NDArray[np.floating[Any]]

# A note's sound is a MIDI pitch or one of these letters. The only other letter is for the hi-hat.
_REST = "r"
_KICK_DRUM = "k"
_SNARE_DRUM = "s"

_FADE_SECONDS = 0.006  # a note fades in and out this quickly, or it would click
_A4_PITCH = 69
_A4_HERTZ = 440
_HARMONIC_LIMIT = 24
_WAVE_TABLE_SIZE = 1024  # the samples in one cycle of a wave
_MAX_SAMPLE = 32_767


def _noise(count: int) -> Samples:
    """Return white noise from -1 to 1. Each sample is a hash of its own number, so a browser can make the same."""
    bits = np.arange(1, count + 1, dtype=np.uint32) * np.uint32(0x9E3779B1)
    bits = (bits ^ (bits >> 15)) * np.uint32(0x85EBCA77)
    return np.asarray((bits ^ (bits >> 13)) / 2**31 - 1, np.float32)


def _drum(kind: str, time: Samples) -> Samples:
    """Return the sound of a drum at each of these times, in seconds after it is struck."""
    if kind == _KICK_DRUM:  # a sine wave whose pitch drops quickly to 48 Hz
        cycles = 48 * time + 4.5 * (1 - np.exp(-28 * time))
        sound = np.sin(2 * np.pi * cycles) * np.exp(-13 * time) * 1.5
    elif kind == _SNARE_DRUM:  # noise over a low tone
        sound = (0.7 * _noise(len(time)) + 0.4 * np.sin(2 * np.pi * 185 * time)) * np.exp(-20 * time)
    else:  # the hi-hat: the differences between samples of noise keep only its high frequencies
        sound = 0.25 * np.diff(_noise(len(time) + 1)) * np.exp(-65 * time)
    return np.asarray(sound, np.float32)


def _harmonic_strengths(wave: str, harmonics: NDArray[np.integer[Any]]) -> Samples:
    """Return the amplitude of each harmonic in a shape of wave, from its Fourier series."""
    is_odd = harmonics % 2
    if wave == "square":
        strengths = is_odd / harmonics
    elif wave == "saw":
        strengths = 0.7 / harmonics
    elif wave == "pulse":
        strengths = np.sin(np.pi * harmonics / 4) / harmonics
    elif wave == "triangle":
        strengths = is_odd * (-1.0) ** (harmonics // 2) / harmonics**2
    else:  # a sine wave, as is a pitched note in a voice of drums
        strengths = np.where(harmonics == 1, 1.0, 0.0)
    return np.asarray(strengths)


def _tone(wave: str, pitch: int, time: Samples, rate: int) -> Samples:
    """Return the sound of a MIDI pitch at each of these times.

    The wave is built from only those harmonics that the sample rate can carry, since a plain square wave would whistle.
    """
    frequency = _A4_HERTZ * 2 ** ((pitch - _A4_PITCH) / 12)
    harmonic_limit = max(2, min(_HARMONIC_LIMIT, int(rate / 2.2 / frequency)))
    harmonics = np.arange(1, harmonic_limit)[:, np.newaxis]
    sines = np.sin(2 * np.pi * harmonics * np.arange(_WAVE_TABLE_SIZE) / _WAVE_TABLE_SIZE)  # a row for each harmonic
    wave_table = (_harmonic_strengths(wave, harmonics) * sines).sum(axis=0).astype(np.float32)
    positions = (time * frequency * _WAVE_TABLE_SIZE).astype(np.int64) % _WAVE_TABLE_SIZE
    return np.asarray(wave_table[positions], np.float32)


def _render_note(note: Note, voice: Voice, samples_per_beat: float, rate: int) -> Samples:
    """Return one note, with its voice's volume and decay."""
    time = np.arange(int(note.beats * samples_per_beat), dtype=np.float32) / rate
    sound = _drum(note.sound, time) if isinstance(note.sound, str) else _tone(voice.wave, note.sound, time, rate)
    time_to_nearer_end = np.minimum(time, time[::-1])
    fade = np.minimum(1, time_to_nearer_end / _FADE_SECONDS)
    samples: Samples = sound * fade * np.exp(-voice.decay * time) * voice.volume
    return samples


def _sample_count(voice: Voice, samples_per_beat: float) -> int:
    beats = sum(note.beats for note in parse_notes(voice.notes))
    return round_nearest(beats * samples_per_beat)


def _mix_in_voice(mix: Samples, voice: Voice, samples_per_beat: float, rate: int) -> None:
    """Add a voice to the mix, repeating it to fill the mix's length.

    The notes go straight in, since a track for each voice would take many times the memory of the finished tune.
    """
    voice_length = _sample_count(voice, samples_per_beat)
    repeats = [mix[start : start + voice_length] for start in range(0, len(mix), voice_length)]  # views, not copies
    rendered: dict[Note, Samples] = {}
    beat = 0.0
    for note in parse_notes(voice.notes):
        start = round_nearest(beat * samples_per_beat)
        beat += note.beats
        if note.sound == _REST:
            continue
        if note not in rendered:
            rendered[note] = _render_note(note, voice, samples_per_beat, rate)
        samples = rendered[note]
        for repeat in repeats:
            destination = repeat[start : start + len(samples)]  # it is shorter where the repeat ends first
            destination += samples[: len(destination)]


def render(tune: Tune, rate: int, loudness: float) -> bytes:
    """Synthesise a tune at `rate` samples a second, with its peak at `loudness`, from 0 to 1.

    Shorter voices repeat to the length of the longest.
    """
    samples_per_beat = rate * 60 / tune.tempo
    length = max(_sample_count(voice, samples_per_beat) for voice in tune.voices)
    mix = np.zeros(length, np.float32)
    for voice in tune.voices:
        _mix_in_voice(mix, voice, samples_per_beat, rate)
    peak = float(max(mix.max(), -mix.min()))
    if peak > 0:
        mix *= _MAX_SAMPLE * loudness / peak
    return mix.astype(np.int16).tobytes()


def repeat_each_sample(samples: bytes, times: int) -> bytes:
    """Adapt 16-bit mono samples to a mixer that has a multiple of their rate, or two channels."""
    if times == 1:
        return samples
    return np.frombuffer(samples, np.int16).repeat(times).tobytes()
