"""Finds and reads what a pack has besides its tables: pictures, sounds, a font and translations."""
