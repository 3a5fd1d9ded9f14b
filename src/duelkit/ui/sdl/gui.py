"""The window: the `View` that draws each snapshot with SDL, and plays its sounds."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import Pack
from duelkit.packs.assets.media import find_font
from duelkit.packs.read.sources import Source
from duelkit.ui.draw.canvas import WHITE, Canvas
from duelkit.ui.draw.compose import compose
from duelkit.ui.draw.shapes import HEIGHT, WIDTH
from duelkit.ui.draw.text_fitting import TextMeasurer
from duelkit.ui.sdl.audio import Audio
from duelkit.ui.sdl.fonts import Fonts, TextSpec
from duelkit.ui.sdl.painter import Painter
from duelkit.ui.shell.interfaces import View
from duelkit.ui.shell.screens import Snapshot

_DEFAULT_CAPTION = "duelkit"
_STDERR_DESCRIPTOR = 2
_INVISIBLE_DRIVERS = ("dummy", "offscreen")


class NoDisplay(DuelkitError):
    """A window cannot be opened."""


@contextmanager
def _stderr_silenced() -> Iterator[None]:
    """Discard what is written to standard error, even from C. System libraries complain of every device they lack."""
    if sys.__stderr__ is None:
        yield
        return
    original = os.dup(_STDERR_DESCRIPTOR)
    null_device = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null_device, _STDERR_DESCRIPTOR)
    try:
        yield
    finally:
        os.dup2(original, _STDERR_DESCRIPTOR)
        os.close(original)
        os.close(null_device)


def _open_window(size: tuple[int, int]) -> None:
    """Open a resizable window, or raise `NoDisplay`."""
    try:
        pygame.display.init()
        driver = pygame.display.get_driver()
        # SDL falls back on a driver that shows nothing. That counts as a display only if it was asked for.
        if driver in _INVISIBLE_DRIVERS and "SDL_VIDEODRIVER" not in os.environ:
            raise pygame.error("none was found")
        if driver == "x11":  # it can show our pixels as they are, and OpenGL is slow to load
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        pygame.display.set_caption(_DEFAULT_CAPTION)
        pygame.display.set_mode(size, pygame.RESIZABLE)
    except pygame.error as error:
        pygame.display.quit()
        raise NoDisplay(str(error)) from None


def _load_fonts(source: Source, file_name: str) -> Fonts:
    """Open a pack's own font. A faulty one, which was warned of as the game started, gives way to the built-in font."""
    try:
        fonts = Fonts(source.read(file_name))
        fonts.render(TextSpec("A", 20, WHITE, bold=True, outline=""))  # some faults show only when a glyph is drawn
    except (OSError, RuntimeError, SystemError, pygame.error):
        return Fonts()
    return fonts


def _letterbox(window: pygame.Surface) -> pygame.Rect:
    """Return the largest area in the middle of the window that has the shape of a draw list."""
    scale = min(window.get_width() / WIDTH, window.get_height() / HEIGHT)
    area = pygame.Rect(0, 0, round(WIDTH * scale), round(HEIGHT * scale))
    area.center = window.get_rect().center
    return area


class GUI(View):
    """A resizable window, with sound. Making one raises `NoDisplay` if there is nowhere to open it.

    Pictures and new text may normally appear a few frames late, so that no frame is slow. If `patient`, each frame
    waits for all of them, as a screenshot must.
    """

    def __init__(self, size: tuple[int, int] = (WIDTH, HEIGHT), patient: bool = False) -> None:
        with _stderr_silenced():
            _open_window(size)
            self.audio = Audio()
        self.painter = Painter(patient=patient)
        self.measure: TextMeasurer = self.painter.fonts.measure
        self.last_frame: Canvas | None = None
        self._caption = _DEFAULT_CAPTION
        self._is_full_screen = False
        self._windowed_size = size  # to go back to after full screen
        self._picture_area = pygame.Rect((0, 0), size)
        self._font_file: tuple[Source, str] | None = None

    def show(self, snapshot: Snapshot) -> None:
        """Draw one frame, and play its tune and its sounds."""
        pack = snapshot.screen.pack
        self._adapt_to_pack(pack)
        self._set_full_screen(snapshot.settings.full_screen)
        window = pygame.display.get_surface()
        assert window is not None
        self._picture_area = _letterbox(window)
        if self._picture_area.size != window.get_size():
            window.fill("black")

        self.last_frame = compose(snapshot, self.measure)
        picture = window.subsurface(self._picture_area.clip(window.get_rect()))
        self.painter.paint(picture, self.last_frame.shapes)
        pygame.display.flip()
        self.audio.update(pack, snapshot.screen.tune, self.last_frame.sounds, snapshot.settings)

    def _adapt_to_pack(self, pack: Pack | None) -> None:
        """Take the window's caption, the font, and the way that pictures are scaled, from the pack on the screen."""
        caption = pack.name if pack else _DEFAULT_CAPTION
        if caption != self._caption:
            self._caption = caption
            pygame.display.set_caption(caption)

        file = find_font(pack.source if pack else None)
        if file != self._font_file:
            self._font_file = file
            self.painter.fonts = _load_fonts(*file) if file else Fonts()
            self.measure = self.painter.fonts.measure
        self.painter.pictures.is_pixel_art = pack is not None and pack.look.pixel_art

    def _set_full_screen(self, is_full_screen: bool) -> None:
        """Enter or leave full screen, if the setting has changed."""
        if is_full_screen == self._is_full_screen:
            return
        self._is_full_screen = is_full_screen
        if is_full_screen:
            self._windowed_size = pygame.display.get_window_size()
            pygame.display.set_mode(pygame.display.get_desktop_sizes()[0], pygame.FULLSCREEN)
        else:
            pygame.display.set_mode(self._windowed_size, pygame.RESIZABLE)

    def item_at(self, x: float, y: float) -> int | None:
        """Return the index of the menu item that was last drawn at this pixel of the window, if there is one."""
        if self.last_frame is None:
            return None
        scale = max(1, self._picture_area.w) / WIDTH
        logical_x = (x - self._picture_area.x) / scale
        logical_y = (y - self._picture_area.y) / scale
        for target in self.last_frame.targets:
            if target.rect.contains(logical_x, logical_y):
                return target.item_index
        return None

    def close(self) -> None:
        """Stop the worker threads, and close the window and the audio device."""
        self.painter.pictures.close()
        self.audio.close()
        pygame.display.quit()
