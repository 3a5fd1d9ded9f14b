"""The rules that change a battle: turns, actions, attacks, health, traits and triggers.

Each module holds plain functions over a `Battle`. They add an event for each change to `battle.log`, unless that is
`None`, which means that events are switched off for speed.

The package is compiled with mypyc, and most of it runs for every decision. That explains three habits:

- Work is skipped behind a flag of `battle.features` or `battle.roster` where no fighter can ever need it.
- `len(things) > 0` and `any([...])` compile to quicker code than a bare `things` and a generator do.
- `tuple.__new__(Record, values)` builds a named tuple about twice as quickly as calling its class.
"""
