"""A battle as its callers see it: set up, played, copied, saved, observed and forecast.

Like `mechanics`, the package is compiled with mypyc, apart from `snapshot.py`.
"""
