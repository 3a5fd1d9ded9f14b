"""One battle: definitions, state and the rules that move it. No I/O, and no game is named here."""
