"""The Python code that goes with a pack: an installed game's `Plugin`, or the pack's own `plugin.py`."""
