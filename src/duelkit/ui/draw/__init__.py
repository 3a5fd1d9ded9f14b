"""Turns a snapshot into a draw list. Nothing here knows how the list is painted."""
