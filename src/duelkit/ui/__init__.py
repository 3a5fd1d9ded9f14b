"""The front ends: the window, the terminal and the browser.

A `Model` owns the game, a `View` shows it, and a `Controller` turns the player's input into commands.
"""

from duelkit.ui.shell.interfaces import Controller, Model, View, run

__all__ = ["Controller", "Model", "View", "run"]
