"""Dash & Duel."""
