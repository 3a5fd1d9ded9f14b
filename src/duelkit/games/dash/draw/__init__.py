"""Draws a chase from behind the runner. Sizes are in the pixels of a draw list, as they are at the runner's feet."""
