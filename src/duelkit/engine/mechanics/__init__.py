"""How a battle changes: turns, actions, blows, traits and triggers."""
