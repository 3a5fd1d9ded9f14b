"""Turns a snapshot of the screen into a draw list: the shapes of one frame, from back to front.

`compose.compose` is the entry point. Nothing here knows how a draw list is painted; the SDL window and the web page
each do that in their own way.
"""
