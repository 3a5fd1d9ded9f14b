"""The lowest layer of the engine: errors, limits, numbers, dice, formulas, selectors, events and requests."""
