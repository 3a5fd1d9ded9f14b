"""A pack's tables out to spreadsheets, and back."""
