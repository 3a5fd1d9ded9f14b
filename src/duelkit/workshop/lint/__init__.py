"""The checkers behind `duelkit check`."""
