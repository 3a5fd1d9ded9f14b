"""The rules between battles: travel, fights, shops, rewards and the like."""
