"""A run on screen, for any pack with a campaign."""
