"""The simulated player, who plays whole runs for the lab."""
