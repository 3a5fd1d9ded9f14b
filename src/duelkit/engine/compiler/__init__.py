"""The compiler, which turns definitions into rules that run: it checks names, and makes formulas into functions."""
