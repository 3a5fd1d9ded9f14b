"""The desktop back end: a window, sound and input devices, on pygame-ce. No other package imports pygame."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # pygame prints a greeting as it is imported

from duelkit.ui.sdl.gui import GUI, NoDisplay
from duelkit.ui.sdl.input import Input

__all__ = ["GUI", "Input", "NoDisplay"]
