"""Something Monsters."""
