"""The parts of `balance`: each looks for one family of flaws, and says what it had no room to test."""
