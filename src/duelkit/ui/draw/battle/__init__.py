"""Draws a battle of any pack, from its `Board` and the `Beat` that is being told.

`placement` says where the fighters stand, `animation` moves them, and `battlefield` draws all the layers in order.
"""
