"""Python code that comes with a pack."""
