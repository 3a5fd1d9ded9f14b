"""Plays numbered games: alone, in processes or on a cluster."""
