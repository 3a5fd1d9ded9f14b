"""What all of the engine stands on: errors, numbers, dice, formulas, events and requests."""
