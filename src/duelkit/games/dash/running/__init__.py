"""The runner's model: tracks, the chase along them, and the solver that proves them."""
