"""What Dash & Duel shows, beside its duels."""
