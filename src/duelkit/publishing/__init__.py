"""`duelkit web`: a game as a static site, in which the same Python plays in a browser."""
