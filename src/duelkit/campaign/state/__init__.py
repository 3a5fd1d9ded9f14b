"""What a run consists of: the party, its inventory and the state of the story."""
