"""What is counted in a game, and the statistics of those counts."""
