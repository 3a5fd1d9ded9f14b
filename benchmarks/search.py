"""How strong `search` is, and how long it thinks. Takes about a quarter of an hour on two cores."""
