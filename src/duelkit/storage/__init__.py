"""Saves, unlocks, records, settings and replays: versioned JSON that is written atomically."""
