"""Battles as environments for reinforcement learning."""
