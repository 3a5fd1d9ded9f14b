"""Turns a battle's events into what the player sees and reads: the state of the board, and lines of narration."""
