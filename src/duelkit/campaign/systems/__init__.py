"""The rules between battles: travel, fights, shops, rewards and the like.

Each system is a set of functions on a `RunState`. One that takes a `Task` carries that task out, and one that also
takes a `Choice` applies the player's answer to it. `run.py` has the tables that say which function does which.
"""
