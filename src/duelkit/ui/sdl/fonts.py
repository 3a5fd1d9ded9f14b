"""Measures and renders text.

The main font is the pack's own, or else Rubik, and is drawn by FreeType. Characters that it lacks, and right-to-left
scripts, are drawn in a fallback font by SDL_ttf, which can also *shape* them: join and order them as the script needs.
"""

import io
import unicodedata
from functools import cache, lru_cache, partial
from itertools import groupby
from typing import NamedTuple

import pygame
import pygame.freetype

from duelkit.packs.assets.media import BUILT_IN_FONT
from duelkit.ui.sdl.surface_cache import SurfaceCache

_RUBIK_PATH = str(BUILT_IN_FONT)
# Rubik is a variable font. FreeType takes the number of a named weight in the upper half of the face index.
_RUBIK_REGULAR = 2 << 16
_RUBIK_BOLD = 5 << 16
_DEFAULT_SIZE = 20  # a font is opened at some size, though each use gives its own
_MEASURING_SIZE = 200  # so large that hinting hardly rounds a character's width
_MISSING_CHARACTER_WIDTH = 0.6  # as a share of the size
_BASELINE = 0.35  # below the middle of a line, as a share of the size

# In order of preference.
_SYSTEM_FONT_NAMES = """notosanscjksc notosanscjkjp wenquanyimicrohei microsoftyahei yugothic malgungothic pingfangsc
hiraginosans applesdgothicneo notosansdevanagari notosansthai nirmalaui leelawadeeui notosans dejavusans segoeui
segoeuisymbol arialunicodems droidsansfallback freeserif unifont"""
# From the first word of a character's Unicode name to the ISO 15924 code of its script.
_SCRIPT_CODES = {
    "ARABIC": "Arab",
    "HEBREW": "Hebr",
    "DEVANAGARI": "Deva",
    "THAI": "Thai",
    "BENGALI": "Beng",
    "TAMIL": "Taml",
}
_COMMON_SCRIPT_CODE = "Zyyy"
_RIGHT_TO_LEFT_SCRIPTS = ("ARABIC", "HEBREW")
_RIGHT_TO_LEFT_CLASSES = ("R", "AL")  # of Unicode's bidirectional algorithm


class TextSpec(NamedTuple):
    """Everything that decides the pixels of a line of text."""

    text: str
    size: int  # in pixels
    color: str
    bold: bool
    outline: str  # a colour; empty for no outline

    @property
    def outline_width(self) -> int:
        """The thickness of the outline in pixels, which is also the margin round the rendered text."""
        return max(2, round(self.size / 14)) if self.outline else 0


class _Run(NamedTuple):
    """A stretch of a line that is drawn in a single font."""

    text: str
    fallback_path: str | None  # the font's file; None for the main font


def _has_glyph(font: pygame.freetype.Font, character: str) -> bool:
    return font.get_metrics(character)[0] is not None


def _open_system_fonts() -> dict[str, pygame.freetype.Font]:
    """Open those of the fallback fonts that this machine has, by path, in order of preference."""
    paths = [pygame.font.match_font(name) for name in _SYSTEM_FONT_NAMES.split()]
    return {path: pygame.freetype.Font(path, _DEFAULT_SIZE) for path in paths if path}


def _with_outline(letters: pygame.Surface, color: str, width: int) -> pygame.Surface:
    """Return rendered text with an outline, which is its silhouette stamped in a circle behind it."""
    silhouette = letters.copy()
    silhouette.fill((0, 0, 0), special_flags=pygame.BLEND_RGB_MULT)
    silhouette.fill(color, special_flags=pygame.BLEND_RGB_ADD)
    outlined = pygame.Surface(letters.get_size(), pygame.SRCALPHA)
    stamps = 8 if width < 5 else 12
    offsets = [pygame.Vector2(width, 0).rotate(360 * stamp / stamps) for stamp in range(stamps)]
    outlined.fblits([(silhouette, (round(offset.x), round(offset.y))) for offset in offsets])
    outlined.blit(letters, (0, 0))
    return outlined


class Fonts:
    """The fonts of one game, with caches of what has been measured and rendered in them."""

    def __init__(self, pack_font: bytes = b"") -> None:
        """Open the content of a pack's font file, or with none, Rubik. Raises `OSError` if it cannot be read."""
        pygame.freetype.init()
        pygame.font.init()
        self._rubik = pygame.freetype.Font(_RUBIK_PATH, _DEFAULT_SIZE, font_index=_RUBIK_REGULAR)
        if pack_font:
            self._regular = pygame.freetype.Font(io.BytesIO(pack_font), _DEFAULT_SIZE)
            self._bold = self._regular
        else:
            self._regular = self._rubik
            self._bold = pygame.freetype.Font(_RUBIK_PATH, _DEFAULT_SIZE, font_index=_RUBIK_BOLD)
        for font in (self._regular, self._bold):
            font.origin = True  # positions are then measured from the baseline

        self.rendered_lines = SurfaceCache(megabytes=6)
        # These caches belong to the instance, so that they are freed with its fonts.
        self._regular_width = lru_cache(maxsize=4096)(partial(self._character_width, self._regular))
        self._bold_width = lru_cache(maxsize=4096)(partial(self._character_width, self._bold))
        self._fallback_for = lru_cache(maxsize=4096)(self._find_fallback)
        self._open_shaping_font = lru_cache(maxsize=16)(pygame.font.Font)
        self._system_fonts = cache(_open_system_fonts)  # slow, and most games never need them

    def measure(self, text: str, size: int, bold: bool) -> float:
        """Return the width of a line of text. This is the window's `TextMeasurer`."""
        return sum(self._run_width(run, size, bold=bold) for run in self._split_into_runs(text))

    def render(self, spec: TextSpec) -> pygame.Surface:
        """Return a line of text, centred on the surface's height, with a margin of `spec.outline_width` at its left."""
        surface = self.rendered_lines.get(spec)
        if surface is None:
            surface = self._render_letters(spec)
            if spec.outline:
                surface = _with_outline(surface, spec.outline, spec.outline_width)
            self.rendered_lines.put(spec, surface)
        return surface

    @staticmethod
    def _character_width(font: pygame.freetype.Font, character: str) -> float:
        """Return how far a character advances the line, as a share of the size."""
        metrics = font.get_metrics(character, size=_MEASURING_SIZE)[0]
        if not metrics:
            return _MISSING_CHARACTER_WIDTH
        _min_x, _max_x, _min_y, _max_y, advance_x, _advance_y = metrics
        return float(advance_x) / _MEASURING_SIZE

    def _find_fallback(self, character: str) -> str | None:
        """Return the font file to shape a character with, or None if the main font can draw it as it is."""
        if _has_glyph(self._regular, character):
            needs_shaping = unicodedata.bidirectional(character) in _RIGHT_TO_LEFT_CLASSES
            return _RUBIK_PATH if needs_shaping else None
        if _has_glyph(self._rubik, character):
            return _RUBIK_PATH
        for path, font in self._system_fonts().items():
            if _has_glyph(font, character):
                return path
        return _RUBIK_PATH

    def _split_into_runs(self, text: str) -> list[_Run]:
        """Split a line wherever its font changes."""
        if text.isascii():
            return [_Run(text, fallback_path=None)]
        paths = [self._fallback_for(character) for character in text]
        # A space between two words in one font joins their run, which keeps right-to-left words in their order.
        for index in range(1, len(text) - 1):
            if text[index] == " " and paths[index - 1] == paths[index + 1]:
                paths[index] = paths[index - 1]
        runs = []
        start = 0
        for path, group in groupby(paths):
            end = start + len(list(group))
            runs.append(_Run(text[start:end], path))
            start = end
        return runs

    def _shaping_font(self, path: str, text: str, size: int) -> pygame.font.Font:
        """Return a fallback font, set to the script and the direction of the text's first character."""
        script = unicodedata.name(text[0], "").split(" ")[0]
        font = self._open_shaping_font(path, size)
        font.set_script(_SCRIPT_CODES.get(script, _COMMON_SCRIPT_CODE))
        font.set_direction(pygame.DIRECTION_RTL if script in _RIGHT_TO_LEFT_SCRIPTS else pygame.DIRECTION_LTR)
        return font

    def _run_width(self, run: _Run, size: int, *, bold: bool) -> float:
        """Return the width in pixels of a stretch of text that is all in one font."""
        if run.fallback_path is None:
            character_width = self._bold_width if bold else self._regular_width
            return size * sum(map(character_width, run.text))
        width, _height = self._shaping_font(run.fallback_path, run.text, size).size(run.text)
        return width

    def _render_letters(self, spec: TextSpec) -> pygame.Surface:
        """Render a line run by run, on a surface that has room for an outline."""
        margin = spec.outline_width
        width = round(self.measure(spec.text, spec.size, spec.bold)) + 2 * margin + 8
        height = round(spec.size * 1.5) + 2 * margin
        surface = pygame.Surface((width, height), pygame.SRCALPHA)
        baseline = round(height / 2 + spec.size * _BASELINE)
        main_font = self._bold if spec.bold else self._regular

        x = float(margin)
        for run in self._split_into_runs(spec.text):
            run_width = self._run_width(run, spec.size, bold=spec.bold)
            if run.fallback_path is not None and run_width:
                font = self._shaping_font(run.fallback_path, run.text, spec.size)
                glyphs = font.render(run.text, antialias=True, color=spec.color)
                surface.blit(glyphs, (x, baseline - font.get_ascent()))
            elif run.text.strip():
                glyphs, bounds = main_font.render(run.text, spec.color, size=spec.size)
                # Hinting rounds each advance, so a long line can drift beyond the width that layout counted on.
                if bounds.right > run_width + 1:
                    glyphs = pygame.transform.smoothscale(glyphs, (max(1, round(run_width) - bounds.x), bounds.h))
                surface.blit(glyphs, (x + bounds.x, baseline - bounds.y))
            x += run_width
        return surface
