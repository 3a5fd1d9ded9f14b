"""Plays tunes and sound effects. They are synthesised or decoded on another thread, so that no frame waits for them."""

import io
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import pygame

from duelkit.packs import Pack
from duelkit.packs.assets.media import built_in_tunes, find_sound, read_sound, sound_names
from duelkit.packs.music import Tune
from duelkit.packs.read.sources import Source
from duelkit.storage.settings import Settings
from duelkit.ui.draw.shapes import Sound
from duelkit.ui.shell.tunes import MUSIC_LOUDNESS, SAMPLE_RATE, tune_named, volume_to_gain

Clip = pygame.mixer.Sound

_MAX_CACHED_TUNES = 4
_REMEMBERED_SOUNDS = 64
_FADE_MS = 350
_SIGNED_16_BIT = -16  # as pygame spells that sample format
_MUSIC_CHANNELS = 2  # tunes take turns on them, so that one can fade out while the next starts
_LOOP_FOR_EVER = -1


class TuneKey(NamedTuple):
    """Identifies a tune. Packs may have different tunes of the same name."""

    source: Source | None
    name: str


def _synthesise(tune: Tune, loudness: float) -> Clip:
    """Make a clip from a tune's notes, in the mixer's own format."""
    from duelkit.ui.sdl import synth  # NumPy is slow to import, so that too happens off the main thread

    mixer_rate, _sample_format, channels = pygame.mixer.get_init() or (SAMPLE_RATE, _SIGNED_16_BIT, 1)
    samples = synth.render(tune, SAMPLE_RATE, loudness)
    return Clip(buffer=synth.repeat_each_sample(samples, times=mixer_rate // SAMPLE_RATE * channels))


def _load_recording(source: Source, file_name: str) -> Clip | None:
    """Decode one of a pack's sound files. Return None for a faulty one, which was warned of as the game started."""
    try:
        return Clip(io.BytesIO(read_sound(source, file_name)))
    except (OSError, ValueError, MemoryError, pygame.error):
        return None


def _load_tune(pack: Pack | None, name: str) -> Clip:
    """Load the pack's recording of a tune, or else synthesise the tune from its notes."""
    file = find_sound(pack.source if pack else None, "music", name)
    if file is not None and (recording := _load_recording(*file)) is not None:
        return recording
    return _synthesise(tune_named(name, pack.tunes if pack else {}), MUSIC_LOUDNESS)


def _load_effects(source: Source | None) -> dict[str, Clip]:
    """Load every sound effect, by name: the built-in ones, and the recordings that replace them or add to them."""
    effects = {name: _synthesise(tune, tune.voices[0].volume) for name, tune in built_in_tunes("sounds").items()}
    if source is None:
        return effects
    for layer in reversed(source.layers):  # so that a pack's own files replace those of a pack that it extends
        for file_name in sound_names(layer):
            if file_name.startswith("sounds/") and (clip := _load_recording(layer, file_name)) is not None:
                name = file_name.removeprefix("sounds/").rpartition(".")[0]
                effects[name] = clip
    return effects


def _open_mixer(*, for_recordings: bool) -> bool:
    """Open the audio device, and return whether there is one.

    Recordings get stereo at the full rate. Tunes made from notes do without, and then need a quarter of the memory.
    """
    try:
        if for_recordings:
            pygame.mixer.init(2 * SAMPLE_RATE, _SIGNED_16_BIT, channels=2, buffer=1024, allowedchanges=0)
        else:
            pygame.mixer.init(SAMPLE_RATE, _SIGNED_16_BIT, channels=1, buffer=512, allowedchanges=0)
        pygame.mixer.set_reserved(_MUSIC_CHANNELS)
    except (pygame.error, NotImplementedError):
        return False
    return True


class Audio:
    """The window's sound. Call `update` once a frame. With no audio device, it does nothing."""

    def __init__(self) -> None:
        self._current_source: Source | None = None
        self._played_keys: deque[object] = deque(maxlen=_REMEMBERED_SOUNDS)
        self._open(recordings=None)

    def _open(self, recordings: Source | None) -> None:
        """Open the mixer, with nothing loaded. `recordings` is a pack that has sound files of its own, if one has."""
        self.is_available = _open_mixer(for_recordings=recordings is not None)
        self.playing_tune: TuneKey | None = None
        self._recordings = recordings
        self._loader = ThreadPoolExecutor(max_workers=1, thread_name_prefix="audio")
        self._effects: Future[dict[str, Clip]] | None = None
        self._tunes: dict[TuneKey, Future[Clip]] = {}  # the oldest first
        self._music_channel = 0

    def close(self) -> None:
        """Stop loading, and release the audio device."""
        self._loader.shutdown(cancel_futures=True)
        pygame.mixer.quit()

    def update(self, pack: Pack | None, tune: str, sounds: Iterable[Sound], settings: Settings) -> None:
        """Keep a frame's tune playing, and start those of its sounds that have not been played yet."""
        source = pack.source if pack else None
        if self.is_available and source is not self._current_source:
            self._switch_to(source)
        if not self.is_available:
            return
        self._play_tune(pack, tune)
        pygame.mixer.Channel(self._music_channel).set_volume(volume_to_gain(settings.music_volume))
        self._play_effects(sounds, volume_to_gain(settings.effects_volume))

    def _switch_to(self, source: Source | None) -> None:
        """Get ready for another pack. The mixer is opened afresh if it, or the one before, has recordings."""
        self._current_source = source
        has_recordings = source is not None and any(sound_names(layer) for layer in source.layers)
        recordings = source if has_recordings else None
        if recordings is not self._recordings:
            self.close()
            self._open(recordings)

    def _play_effects(self, sounds: Iterable[Sound], volume: float) -> None:
        """Play each sound that is new. One that comes before the effects have loaded is dropped, not played late."""
        if self._effects is None:
            self._effects = self._loader.submit(_load_effects, self._recordings)
        for sound in sounds:
            if sound.key in self._played_keys:
                continue
            self._played_keys.append(sound.key)
            if self._effects.done() and (clip := self._effects.result().get(sound.name)) is not None:
                clip.set_volume(volume)
                clip.play()

    def _play_tune(self, pack: Pack | None, name: str) -> None:
        """Fade out any other tune, and loop this one as soon as it has loaded. An empty name means silence."""
        source = pack.source if pack else None
        key = TuneKey(source, name) if name else None
        if key == self.playing_tune:
            return
        if self.playing_tune is not None:
            pygame.mixer.Channel(self._music_channel).fadeout(_FADE_MS)
            self._music_channel = (self._music_channel + 1) % _MUSIC_CHANNELS
            self.playing_tune = None
        if key is None:
            return

        if key not in self._tunes:
            if len(self._tunes) >= _MAX_CACHED_TUNES:
                oldest = next(iter(self._tunes))
                del self._tunes[oldest]
            self._tunes[key] = self._loader.submit(_load_tune, pack, name)
        if self._tunes[key].done():
            pygame.mixer.Channel(self._music_channel).play(self._tunes[key].result(), loops=_LOOP_FOR_EVER)
            self.playing_tune = key
