"""The lab's results as JSON, as tables for the terminal, and as an HTML page with charts."""
