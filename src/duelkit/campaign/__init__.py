"""Campaigns: runs from place to place, with a party that keeps its wounds, levels and belongings between battles.

A designer's `definitions` are compiled into a read-only `World`. A `Run` is one playthrough of a world. It keeps a
stack of `tasks`, which the functions in `systems` carry out until one of them needs the player to choose.
"""
