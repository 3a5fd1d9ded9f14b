"""Events, folded into a board and worded in beats."""
