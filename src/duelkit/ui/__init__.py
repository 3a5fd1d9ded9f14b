"""Front ends. A `Model` owns the game, a `View` shows it, and a `Controller` turns devices into commands."""

from duelkit.ui.shell.interfaces import Controller, Model, View, run

__all__ = ["Controller", "Model", "View", "run"]
