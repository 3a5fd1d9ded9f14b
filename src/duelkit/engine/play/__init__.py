"""A battle from outside: set up, played, copied, saved, observed and foreseen."""
