"""Measurements of the rules that a game ships."""

from duelkit.lab.calc import calc
from duelkit.lab.playthroughs import simulate_campaign
from duelkit.lab.simulation import simulate

__all__ = ["calc", "simulate", "simulate_campaign"]
