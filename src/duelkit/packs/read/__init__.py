"""Reading a pack's files into tables, with the place of every key."""
