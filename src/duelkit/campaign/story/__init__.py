"""Scenes: from a script's text to its steps, and from those to what happens."""
