"""Text in Rubik, or in a pack's own font. What that lacks, or needs shaping, goes through the system's fonts."""

import io
import unicodedata
from functools import cache, lru_cache, partial
from itertools import groupby

import fontpkg_rubik
import pygame
import pygame.freetype

from duelkit.ui.sdl.surfaces import SurfaceCache

RUBIK = str(fontpkg_rubik.ROOT / "files" / "Rubik[wght].ttf")
_INSTANCES = {False: 2 << 16, True: 5 << 16}  # regular and bold, within the variable font
_BASELINE = 0.35  # below the middle of a line, as a share of the size
_SYSTEM_FONTS = """notosanscjksc notosanscjkjp wenquanyimicrohei microsoftyahei yugothic malgungothic pingfangsc
hiraginosans applesdgothicneo notosansdevanagari notosansthai nirmalaui leelawadeeui notosans dejavusans segoeui
segoeuisymbol arialunicodems droidsansfallback freeserif unifont"""
_SCRIPTS = {
    "ARABIC": "Arab",
    "HEBREW": "Hebr",
    "DEVANAGARI": "Deva",
    "THAI": "Thai",
    "BENGALI": "Beng",
    "TAMIL": "Taml",
}


class Fonts:
    def __init__(self, own: bytes = b"") -> None:
        """Raises `OSError` if the pack's `own` font cannot be read."""
        pygame.freetype.init()
        pygame.font.init()
        self._rubik = {bold: pygame.freetype.Font(RUBIK, 20, font_index=index) for bold, index in _INSTANCES.items()}
        self._faces = dict.fromkeys(_INSTANCES, pygame.freetype.Font(io.BytesIO(own), 20)) if own else self._rubik
        for font in self._faces.values():
            font.origin = True
        self.lines = SurfaceCache(6)
        self._advance = {bold: lru_cache(maxsize=4096)(partial(self._advance_of, bold)) for bold in _INSTANCES}
        self._source = lru_cache(maxsize=4096)(self._source_of)
        self._shaper = lru_cache(maxsize=16)(pygame.font.Font)
        self._system = cache(self._system_fonts)

    def _system_fonts(self) -> list[tuple[str, pygame.freetype.Font]]:
        paths = filter(None, map(pygame.font.match_font, _SYSTEM_FONTS.split()))
        return [(path, pygame.freetype.Font(path, 20)) for path in paths]

    def _source_of(self, char: str) -> str | None:
        """The file to shape a character with; None for the main font."""
        if self._faces[False].get_metrics(char)[0] is not None:
            return RUBIK if unicodedata.bidirectional(char) in ("R", "AL") else None
        if self._faces is not self._rubik and self._rubik[False].get_metrics(char)[0] is not None:
            return RUBIK
        return next((path for path, font in self._system() if font.get_metrics(char)[0] is not None), RUBIK)

    def _advance_of(self, bold: bool, char: str) -> float:
        metrics = self._faces[bold].get_metrics(char, size=200)[0]
        return float(metrics[4]) / 200 if metrics else 0.6

    def _runs(self, text: str) -> list[tuple[str | None, str]]:
        if text.isascii() or not any(sources := list(map(self._source, text))):
            return [(None, text)]
        for index in range(1, len(text) - 1):  # a space inside a name stays with it, to keep its words in order
            if text[index] == " " and sources[index - 1] == sources[index + 1]:
                sources[index] = sources[index - 1]
        runs = groupby(zip(sources, text, strict=True), key=lambda pair: pair[0])
        return [(source, "".join(char for _, char in pairs)) for source, pairs in runs]

    def _shaping_font(self, source: str, run: str, size: int) -> pygame.font.Font:
        font, script = self._shaper(source, size), unicodedata.name(run[0], "").split(" ")[0]
        font.set_script(_SCRIPTS.get(script, "Zyyy"))
        font.set_direction(pygame.DIRECTION_RTL if script in ("ARABIC", "HEBREW") else pygame.DIRECTION_LTR)
        return font

    def _run_width(self, source: str | None, run: str, size: int, bold: bool) -> float:
        if source is None:
            return size * sum(map(self._advance[bold], run))
        return self._shaping_font(source, run, size).size(run)[0]

    def measure(self, text: str, size: int, bold: bool) -> float:
        return sum(self._run_width(source, run, size, bold) for source, run in self._runs(text))

    def _ink(self, text: str, size: int, color: str, bold: bool, margin: int) -> pygame.Surface:
        width = self.measure(text, size, bold)
        surface = pygame.Surface((round(width) + 2 * margin + 8, round(size * 1.5) + 2 * margin), pygame.SRCALPHA)
        x, baseline, font = float(margin), round(surface.get_height() / 2 + size * _BASELINE), self._faces[bold]
        for source, run in self._runs(text):
            run_width = self._run_width(source, run, size, bold)
            if source is not None and run_width:
                shaper = self._shaping_font(source, run, size)
                surface.blit(shaper.render(run, True, color), (x, baseline - shaper.get_ascent()))
            elif run.strip():
                glyphs, box = font.render(run, color, size=size)
                # Hinting rounds each advance, so a long line can drift from the width that layout counted on.
                if box.right > run_width + 1:
                    glyphs = pygame.transform.smoothscale(glyphs, (max(1, round(run_width) - box.x), box.h))
                surface.blit(glyphs, (x + box.x, baseline - box.y))
            x += run_width
        return surface

    def line(self, text: str, size: int, color: str, bold: bool, outline: str) -> tuple[pygame.Surface, int]:
        """The text, centred on the surface's height, and the margin to its left."""
        margin = max(2, round(size / 14)) if outline else 0
        key = (text, size, color, bold, outline)
        if (surface := self.lines.get(key)) is None:
            surface = self._ink(text, size, color, bold, margin)
            if outline:
                face, rim = surface, surface.copy()
                rim.fill((0, 0, 0), special_flags=pygame.BLEND_RGB_MULT)
                rim.fill(outline, special_flags=pygame.BLEND_RGB_ADD)
                surface = pygame.Surface(face.get_size(), pygame.SRCALPHA)
                steps = 8 if margin < 5 else 12
                offsets = (pygame.Vector2(margin, 0).rotate(360 * step / steps) for step in range(steps))
                surface.fblits([*((rim, (round(x), round(y))) for x, y in offsets), (face, (0, 0))])
            self.lines.keep(key, surface)
        return surface, margin
