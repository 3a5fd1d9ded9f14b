"""The lab's public functions, one for each command."""
