"""Tries a file with the decoder that would play or draw it."""

import io
import os

import pygame
import pygame.freetype


def decode(name: str, content: bytes) -> None:
    """Raises `ValueError`. It leaves no device open."""
    try:
        if name.startswith("art/"):
            pygame.image.load(io.BytesIO(content), "picture.png")
        elif name.startswith("font."):
            pygame.freetype.init()
            pygame.freetype.Font(io.BytesIO(content), 20).render("A")
        else:
            _decode_sound(content)
    except (pygame.error, OSError, RuntimeError, MemoryError, SystemError):  # the last is how FreeType fails
        raise ValueError("it is damaged, or of a kind that is not known") from None


def _decode_sound(content: bytes) -> None:
    before, os.environ["SDL_AUDIODRIVER"] = os.environ.get("SDL_AUDIODRIVER"), "dummy"
    try:
        pygame.mixer.init()
        pygame.mixer.Sound(io.BytesIO(content))
    finally:
        pygame.mixer.quit()
        os.environ.pop("SDL_AUDIODRIVER") if before is None else os.environ.update(SDL_AUDIODRIVER=before)
