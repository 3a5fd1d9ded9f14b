"""What a designer writes, as frozen data."""
