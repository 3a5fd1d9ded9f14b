"""The model of the chase: tracks, the run along them, and the solver that proves them passable. It draws nothing."""
