"""Checks a pack's picture, font or sound by handing it to the decoder that would draw or play it."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager

import pygame
import pygame.freetype

_DECODING_ERRORS = (pygame.error, OSError, RuntimeError, MemoryError, SystemError)  # the last is how FreeType fails
_AUDIO_DRIVER_VARIABLE = "SDL_AUDIODRIVER"


def check_decodable(name: str, content: bytes) -> None:
    """Raise `ValueError` unless a file can be decoded. Its `name` in the pack tells what kind it is.

    No device is left open.
    """
    try:
        if name.startswith("art/"):
            pygame.image.load(io.BytesIO(content), "picture.png")
        elif name.startswith("font."):
            pygame.freetype.init()
            pygame.freetype.Font(io.BytesIO(content), size=20).render("A")
        else:
            with _silent_mixer():
                pygame.mixer.Sound(io.BytesIO(content))
    except _DECODING_ERRORS:
        raise ValueError("it is damaged, or of a kind that is not known") from None


@contextmanager
def _silent_mixer() -> Iterator[None]:
    """Open the mixer on SDL's dummy driver, so that sounds can be decoded on a machine with no audio device."""
    previous_driver = os.environ.get(_AUDIO_DRIVER_VARIABLE)
    os.environ[_AUDIO_DRIVER_VARIABLE] = "dummy"
    try:
        pygame.mixer.init()
        yield
    finally:
        pygame.mixer.quit()
        if previous_driver is None:
            del os.environ[_AUDIO_DRIVER_VARIABLE]
        else:
            os.environ[_AUDIO_DRIVER_VARIABLE] = previous_driver
