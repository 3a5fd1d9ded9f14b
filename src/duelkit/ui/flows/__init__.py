"""Games written as flows: generators that yield screens and are sent the player's answers."""
