"""Plays tunes and effects. They are synthesised or decoded on another thread, and with no device nothing is played."""

import io
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

import pygame

from duelkit.packs import Pack
from duelkit.packs.assets.media import built_in, read_sound, sound_file, sound_names
from duelkit.packs.presentation import Tune
from duelkit.packs.read.sources import Source
from duelkit.storage.settings import Settings
from duelkit.ui.draw.shapes import Sound
from duelkit.ui.shell.tunes import MUSIC_LOUDNESS, SAMPLE_RATE, gain, tune_named

_KEPT_TUNES = 4
_FADE_MS = 350
Clip = pygame.mixer.Sound


def _synthesised(tune: Tune, loudness: float) -> Clip:
    from duelkit.ui.sdl import synth  # NumPy is slow to import, so that too happens off the main thread

    rate, _, channels = pygame.mixer.get_init() or (SAMPLE_RATE, 0, 1)
    return Clip(buffer=synth.stretched(synth.render(tune, SAMPLE_RATE, loudness), rate // SAMPLE_RATE * channels))


def _recorded(file: tuple[Source, str] | None) -> Clip | None:
    with suppress(OSError, ValueError, MemoryError, pygame.error):  # a warning was given as the game started
        return file and Clip(io.BytesIO(read_sound(*file)))
    return None


def _load_tune(pack: Pack | None, name: str) -> Clip:
    own = _recorded(sound_file(pack and pack.source, "music", name))
    return own or _synthesised(tune_named(name, pack.tunes if pack else {}), MUSIC_LOUDNESS)


def _load_effects(source: Source | None) -> dict[str, Clip]:
    effects = {name: _synthesised(tune, tune.voices[0].volume) for name, tune in built_in("sounds").items()}
    for layer in reversed(source.layers if source else ()):
        for name in sound_names(layer):
            if name.startswith("sounds/") and (clip := _recorded((layer, name))):
                effects[name.removeprefix("sounds/").rpartition(".")[0]] = clip
    return effects


class Audio:
    def __init__(self) -> None:
        self._open(None)
        self._seen: Source | None = None
        self._played: deque[object] = deque(maxlen=64)

    def _open(self, recordings: Source | None) -> None:
        """Recordings get full quality. Tunes made from notes need a quarter of the memory."""
        try:
            pygame.mixer.init(
                *((2 * SAMPLE_RATE, -16, 2, 1024) if recordings else (SAMPLE_RATE, -16, 1, 512)), allowedchanges=0
            )
            pygame.mixer.set_reserved(2)  # tunes take turns on two channels, so that one can fade into the next
            self.available = True
        except (pygame.error, NotImplementedError):
            self.available = False
        self._recordings, self._worker = recordings, ThreadPoolExecutor(1, "audio")
        self._effects: Future[dict[str, Clip]] | None = None
        self._tunes: dict[object, Future[Clip]] = {}
        self._channel = 0
        self.playing: object = None

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
        pygame.mixer.quit()

    def _suit(self, source: Source | None) -> None:
        self._seen = source
        recordings = source if source and any(map(sound_names, source.layers)) else None
        if recordings is not self._recordings:
            self.close()
            self._open(recordings)

    def update(self, pack: Pack | None, tune: str, sounds: Iterable[Sound], settings: Settings) -> None:
        if self.available and (source := pack.source if pack else None) is not self._seen:
            self._suit(source)
        if not self.available:
            return
        self._play_tune(pack, tune)
        pygame.mixer.Channel(self._channel).set_volume(gain(settings.music_volume))
        self._effects = self._effects or self._worker.submit(_load_effects, self._recordings)
        for key, name in sounds:
            if key not in self._played:
                self._played.append(key)
                if self._effects.done() and (effect := self._effects.result().get(name)):
                    effect.set_volume(gain(settings.effects_volume))
                    effect.play()

    def _play_tune(self, pack: Pack | None, name: str) -> None:
        key = (pack and pack.source, name) if name else None
        if key == self.playing:
            return
        if self.playing is not None:
            pygame.mixer.Channel(self._channel).fadeout(_FADE_MS)
            self.playing, self._channel = None, 1 - self._channel
        if key is None:
            return
        if key not in self._tunes:
            if len(self._tunes) >= _KEPT_TUNES:
                del self._tunes[next(iter(self._tunes))]
            self._tunes[key] = self._worker.submit(_load_tune, pack, name)
        if self._tunes[key].done():
            pygame.mixer.Channel(self._channel).play(self._tunes[key].result(), loops=-1)
            self.playing = key
