"""The optional mechanics that a definition can need. `compiler/features.py` turns them into a battle's switches."""

from enum import StrEnum


class Need(StrEnum):
    """A mechanic that battles skip, unless a definition that can appear in them needs it."""

    ANSWERS = "answers"  # actions that are used out of turn
    AURAS = "auras"  # traits that reach other fighters than their holder
    CONDITIONAL_AURAS = "conditional auras"  # auras whose reach has a `where`
    TAGGED_AURAS = "tagged auras"  # auras that reach fighters by tag
    GIVEN_TAGS = "given tags"  # forms that add tags to a fighter
    FIELD_CONDITIONS = "field conditions"  # traits on the field or on a side
    GIVERS = "givers"  # a record of who gave each trait
    LAPSING = "lapsing"  # traits that end when a condition fails or their giver goes
    LIVE_STATS = "live stats"  # stats that depend on more than traits, such as on health
    MEMORY = "memory"  # a record of each fighter's last action and last wound
    RECHARGE = "recharge"  # actions that come back by chance
    ROWS = "rows"  # the back row
    SHIELDS = "shields"  # traits that absorb damage
    SUMMONS = "summons"  # fighters who join a battle under way
    WATCHERS = "watchers"  # triggers that wait for another fighter's moments
    ZONES = "zones"  # traits that work on the field or on the bench, but not on both
    EVERYTHING = "everything"  # for what could do anything, such as a pack's own Python or a random action
