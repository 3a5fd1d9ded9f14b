"""Draws menus, with a module for each `MenuStyle`.

In the styles that show pictures, a menu's first `card_count` items are drawn as pictures, and the rest as buttons.
"""
