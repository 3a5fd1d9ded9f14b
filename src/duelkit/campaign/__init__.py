"""A run of battles, from data: encounters, paths, rewards, experience, inventory and shops."""
