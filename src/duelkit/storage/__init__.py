"""Saves, settings and replays: versioned JSON, written atomically."""
