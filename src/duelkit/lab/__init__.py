"""Measurements of the rules that a game ships."""

from duelkit.lab.calc import calc
from duelkit.lab.simulation import simulate

__all__ = ["calc", "simulate"]
