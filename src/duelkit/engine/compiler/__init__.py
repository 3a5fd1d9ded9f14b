"""From definitions to rules that run: names checked, and formulas turned into functions."""
