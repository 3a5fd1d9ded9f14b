"""Tunes and sound effects from note data, as 16-bit mono samples."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from duelkit.engine.base.numbers import round_nearest
from duelkit.packs.presentation import Tune, Voice, parse_notes

Samples = NDArray[np.floating[Any]]
_EDGE_SECONDS = 0.006  # a note fades in and out this quickly, or it would click


def _noise(count: int) -> Samples:
    """A hash of each sample's number, which `web/page/synth.js` works out alike."""
    bits = np.arange(1, count + 1, dtype=np.uint32) * np.uint32(0x9E3779B1)
    bits = (bits ^ bits >> 15) * np.uint32(0x85EBCA77)
    return np.asarray((bits ^ bits >> 13) / 2**31 - 1, np.float32)


def _drum(kind: str, time: Samples) -> Samples:
    if kind == "k":
        sound = np.sin(2 * np.pi * (48 * time + 4.5 * (1 - np.exp(-28 * time)))) * np.exp(-13 * time) * 1.5
    elif kind == "s":
        sound = (0.7 * _noise(len(time)) + 0.4 * np.sin(2 * np.pi * 185 * time)) * np.exp(-20 * time)
    else:
        sound = 0.25 * np.diff(_noise(len(time) + 1)) * np.exp(-65 * time)
    return np.asarray(sound, np.float32)


def _tone(wave: str, pitch: int, time: Samples, rate: int) -> Samples:
    """Built from harmonics below the sample rate's limit, since a plain square wave would whistle."""
    frequency = 440 * 2 ** ((pitch - 69) / 12)
    harmonics = np.arange(1, max(2, min(24, int(rate / 2.2 / frequency))))[:, None]
    odd = harmonics % 2
    strengths = {
        "sine": harmonics == 1,
        "square": odd / harmonics,
        "saw": 0.7 / harmonics,
        "pulse": np.sin(np.pi * harmonics / 4) / harmonics,
        "triangle": odd * (-1.0) ** (harmonics // 2) / harmonics**2,
    }[wave]
    cycle = (strengths * np.sin(2 * np.pi * harmonics * np.arange(1024) / 1024)).sum(axis=0).astype(np.float32)
    return np.asarray(cycle[(time * frequency * 1024).astype(np.int64) % 1024], np.float32)


def _length(voice: Voice, per_beat: float) -> int:
    return round_nearest(sum(note.beats for note in parse_notes(voice.notes)) * per_beat)


def _add_voice(mixed: Samples, voice: Voice, per_beat: float, rate: int) -> None:
    """Straight into the mix, as a track for each voice would take many times the memory of the finished tune."""
    made: dict[object, Samples] = {}
    beat, length = 0.0, _length(voice, per_beat)
    for note in parse_notes(voice.notes):
        if note.sound != "r":
            if note not in made:
                time = np.arange(int(note.beats * per_beat), dtype=np.float32) / rate
                sound = (
                    _drum(note.sound, time)
                    if isinstance(note.sound, str)
                    else _tone(voice.wave.replace("drums", "sine"), note.sound, time, rate)
                )
                edges = np.minimum(1, np.minimum(time, time[::-1]) / _EDGE_SECONDS)
                made[note] = sound * edges * np.exp(-voice.decay * time) * voice.volume
            start = round_nearest(beat * per_beat)
            for repeat in range(0, len(mixed), length):
                room = mixed[repeat : repeat + length][start : start + len(made[note])]
                room += made[note][: len(room)]
        beat += note.beats


def render(tune: Tune, rate: int, loudness: float) -> bytes:
    """Shorter voices repeat to the length of the longest."""
    per_beat = rate * 60 / tune.tempo
    mixed = np.zeros(max(_length(voice, per_beat) for voice in tune.voices), np.float32)
    for voice in tune.voices:
        _add_voice(mixed, voice, per_beat, rate)
    mixed *= 32_767 * loudness / (float(max(mixed.max(), -mixed.min())) or 1)
    return mixed.astype(np.int16).tobytes()


def stretched(samples: bytes, times: int) -> bytes:
    """For a mixer with a higher rate, or two channels."""
    return samples if times == 1 else np.frombuffer(samples, np.int16).repeat(times).tobytes()
