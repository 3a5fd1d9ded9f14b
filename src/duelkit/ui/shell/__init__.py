"""What every front end shares: screens as data, commands, the model that runs a flow, and the pause menu."""
