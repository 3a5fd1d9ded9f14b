"""Plays tunes and effects. They are synthesised on another thread, and with no device nothing is played."""

from collections import deque
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor

import pygame

from duelkit.packs import Pack
from duelkit.packs.presentation import Tune
from duelkit.storage.settings import Settings
from duelkit.ui.draw.shapes import Sound
from duelkit.ui.shell.tunes import MUSIC_LOUDNESS, SAMPLE_RATE, built_in, gain, tune_named

_KEPT_TUNES = 4
_FADE_MS = 350


def _render_tune(own: Mapping[str, Tune], name: str) -> bytes:
    from duelkit.ui.sdl import synth  # NumPy is slow to import, so that too happens off the main thread

    return synth.render(tune_named(name, own), SAMPLE_RATE, MUSIC_LOUDNESS)


def _render_effects() -> dict[str, bytes]:
    from duelkit.ui.sdl import synth

    return {name: synth.render(tune, SAMPLE_RATE, tune.voices[0].volume) for name, tune in built_in("sounds").items()}


class Audio:
    def __init__(self) -> None:
        try:
            pygame.mixer.init(SAMPLE_RATE, -16, 1, 512, allowedchanges=0)
            pygame.mixer.set_reserved(2)  # tunes take turns on two channels, so that one can fade into the next
            self.available = True
        except (pygame.error, NotImplementedError):
            self.available = False
        self._worker = ThreadPoolExecutor(1, "audio")
        self._rendered: Future[dict[str, bytes]] | None = None
        self._effects: dict[str, pygame.mixer.Sound] = {}
        self._tunes: dict[object, Future[bytes]] = {}
        self._played: deque[object] = deque(maxlen=64)
        self._channel = 0
        self.playing: object = None

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
        pygame.mixer.quit()

    def update(self, pack: Pack | None, tune: str, sounds: Iterable[Sound], settings: Settings) -> None:
        if not self.available:
            return
        self._play_tune(pack, tune)
        pygame.mixer.Channel(self._channel).set_volume(gain(settings.music_volume))
        self._rendered = self._rendered or self._worker.submit(_render_effects)
        if not self._effects and self._rendered.done():
            self._effects = {name: pygame.mixer.Sound(buffer=data) for name, data in self._rendered.result().items()}
        for key, name in sounds:
            if key not in self._played:
                self._played.append(key)
                if effect := self._effects.get(name):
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
            self._tunes[key] = self._worker.submit(_render_tune, pack.tunes if pack else {}, name)
        if self._tunes[key].done():
            pygame.mixer.Channel(self._channel).play(pygame.mixer.Sound(buffer=self._tunes[key].result()), loops=-1)
            self.playing = key
