import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from duelkit.engine.base.errors import DuelkitError
from duelkit.packs.assets.media import font_file
from duelkit.packs.read.sources import Source
from duelkit.ui.draw.canvas import Canvas
from duelkit.ui.draw.compose import compose
from duelkit.ui.draw.shapes import HEIGHT, WIDTH
from duelkit.ui.sdl.audio import Audio
from duelkit.ui.sdl.fonts import Fonts
from duelkit.ui.sdl.painter import Painter
from duelkit.ui.shell.interfaces import View
from duelkit.ui.shell.screens import Snapshot


class NoDisplay(DuelkitError):
    """A window cannot be opened."""


@contextmanager
def _hushed() -> Iterator[None]:
    """System libraries write at length about each device that they fail to find."""
    if sys.__stderr__ is None:
        yield
        return
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)


class GUI(View):
    """A resizable window. If `patient`, each frame waits for its pictures, as a screenshot must."""

    def __init__(self, size: tuple[int, int] = (WIDTH, HEIGHT), patient: bool = False) -> None:
        with _hushed():
            try:
                pygame.display.init()
                # SDL falls back on a driver that shows nothing; that is a display only if it was asked for.
                if pygame.display.get_driver() in ("dummy", "offscreen") and "SDL_VIDEODRIVER" not in os.environ:
                    raise pygame.error("none was found")
                if pygame.display.get_driver() == "x11":  # it can show our pixels as they are; OpenGL is slow to load
                    os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
                pygame.display.set_caption("duelkit")
                pygame.display.set_mode(size, pygame.RESIZABLE)
            except pygame.error as error:
                pygame.display.quit()
                raise NoDisplay(str(error)) from None
            self.audio = Audio()
        self.painter = Painter(patient)
        self.frame: Canvas | None = None
        self.measure = self.painter.fonts.measure
        self._windowed_size, self._full_screen, self._caption = size, False, "duelkit"
        self._area = pygame.Rect(0, 0, *size)
        self._font: tuple[Source, str] | None = None

    def show(self, snapshot: Snapshot) -> None:
        window, pack = self._window(snapshot), snapshot.screen.pack
        self.painter.pictures.crisp = bool(pack and pack.look.pixel_art)
        if (font := font_file(pack and pack.source)) != self._font:
            self._use_font(font)
        scale = min(window.get_width() / WIDTH, window.get_height() / HEIGHT)
        self._area = pygame.Rect(0, 0, round(WIDTH * scale), round(HEIGHT * scale))
        self._area.center = window.get_rect().center
        if self._area.size != window.get_size():
            window.fill("black")
        self.frame = compose(snapshot, self.measure)
        self.painter.paint(window.subsurface(self._area.clip(window.get_rect())), self.frame.shapes)
        pygame.display.flip()
        self.audio.update(pack, snapshot.screen.tune, self.frame.sounds, snapshot.settings)

    def _use_font(self, file: tuple[Source, str] | None) -> None:
        try:
            fonts = Fonts(file[0].read(file[1]) if file else b"")
            fonts.line("A", 20, "#ffffff", True, "")
        except (OSError, RuntimeError, SystemError, pygame.error):  # a warning was given as the game started
            fonts = Fonts()
        self._font, self.painter.fonts, self.measure = file, fonts, fonts.measure

    def _window(self, snapshot: Snapshot) -> pygame.Surface:
        if (caption := snapshot.screen.pack.name if snapshot.screen.pack else "duelkit") != self._caption:
            self._caption = caption
            pygame.display.set_caption(caption)
        if snapshot.settings.full_screen != self._full_screen:
            self._full_screen = snapshot.settings.full_screen
            if self._full_screen:
                self._windowed_size = pygame.display.get_window_size()
                pygame.display.set_mode(pygame.display.get_desktop_sizes()[0], pygame.FULLSCREEN)
            else:
                pygame.display.set_mode(self._windowed_size, pygame.RESIZABLE)
        window = pygame.display.get_surface()
        assert window is not None
        return window

    def item_at(self, x: float, y: float) -> int | None:
        scale = max(1, self._area.w) / WIDTH
        x, y = (x - self._area.x) / scale, (y - self._area.y) / scale
        return next((index for rect, index in self.frame.targets if rect.holds(x, y)), None) if self.frame else None

    def close(self) -> None:
        self.painter.pictures.close()
        self.audio.close()
        pygame.display.quit()
