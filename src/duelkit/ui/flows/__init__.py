"""Games as generators of screens."""
