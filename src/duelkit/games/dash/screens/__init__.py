"""The menus of Dash & Duel, and the flow of screens through a stage.

Many of these flows take a `base_screen`: a screen with its pack, backdrop and tune set, of which they show copies.
"""
