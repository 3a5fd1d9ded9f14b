"""A pack's pictures, sounds, font and translations."""
