"""Dash & Duel: chase the enemy down a three-lane track, and then fight it with a team of cards.

`running` is the model of the chase, `draw` its picture, and `screens` the menus and the flow of a stage. The duel is an
ordinary battle. `attempt` joins the two, and `profile` holds what the player keeps. The rules are in `docs/dash.md`.
"""
