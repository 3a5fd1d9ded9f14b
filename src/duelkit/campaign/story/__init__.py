"""The language of scenes: how a script is parsed and compiled to steps, and what its formulas can read."""
