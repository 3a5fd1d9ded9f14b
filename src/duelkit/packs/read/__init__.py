"""Reads a pack's files into raw tables, and remembers the file and line of every key."""
