"""The simulated player, who plays whole runs for the lab.

An agent plays the battles. The modules here make the choices between them, by rules of thumb that a sensible player
might use. `playthrough.py` is the entry point.
"""
