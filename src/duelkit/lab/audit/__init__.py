"""The parts of `balance`. Each looks for one family of flaws, and reports what it had no budget to test.

Most follow one pattern, to avoid being fooled by luck. They screen many candidates on a few battles each, and then
confirm the best on fresh seeds. They compare two ways of playing on the same seeds, so that most of the luck cancels.

Three terms recur. The *player* is the agent on the first side. A *lead* is the first side's share of its full health
at the end of a battle, less the second side's; it tells more than a win does, so it needs fewer battles. A *budget* is
an amount of work, as `budget.py` defines it.
"""
