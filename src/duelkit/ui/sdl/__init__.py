"""The window, on pygame-ce. Nothing outside this package imports pygame."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

from duelkit.ui.sdl.gui import GUI, NoDisplay
from duelkit.ui.sdl.input import Input

__all__ = ["GUI", "Input", "NoDisplay"]
