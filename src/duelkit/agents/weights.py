"""The numbers that tune the greedy policy.

Most are *scores*. A score of 1 is worth all of one foe's remaining health, and a score of 0 is worth doing nothing.
"""

from typing import Final

# Damage.
KNOCKOUT_SCORE: Final = 1.5  # a foe's remaining health, and a bonus for ending its turns; a catch scores the same
FRIENDLY_FIRE_WEIGHT: Final = -0.5  # multiplies the score of damage to its own side
SHIELD_DAMAGE_WEIGHT: Final = 0.7  # less than the same damage to health, as a shield may run out by itself

# Healing and guarding.
LOW_HEALTH_SHARE: Final = 0.35  # at or below this, a fighter is in danger however weak its foes are
RESCUE_WEIGHT: Final = 2.0  # multiplies the score of healing or shielding a fighter who is in danger
GUARD_WEIGHT: Final = 0.4  # the score for stopping all of an announced attack that would not be fatal

# Scores that are too small to outweigh any real effect, and only settle ties.
TIE_BREAK: Final = 1e-4  # enough to prefer the free one of two actions that are otherwise equal
CARD_PLAY_SCORE: Final = 3 * TIE_BREAK  # playing a card beats ending the turn with it, unless it only helps the foe
NEGLIGIBLE_SCORE: Final = 10 * TIE_BREAK  # an option that scores no more than this does no visible good
STAT_POINT_SCORE: Final = 1e-6  # a point of a stat or a pool, which counts only where nothing else differs
POSITION_TOLERANCE: Final = STAT_POINT_SCORE / 10  # a smaller difference between two positions is a rounding error

# Scores that rule an option out, unless the others are worse still.
UNWANTED_SWITCH_SCORE: Final = -1.0
UNPLAYABLE_CARD_SCORE: Final = -1.0  # a card that has no target
UNSCORED_SWITCH: Final = -2.0  # stands in for a switch's score until that is needed
LAST_RESORT_SCORE: Final = -1e9  # giving up, or a reaction that cannot be tried out

# Numbers of rounds, which keep it from repeating itself for ever.
MIN_ROUNDS_BEFORE_SWITCH: Final = 2  # that a fighter stays on the field
STALEMATE_ROUNDS: Final = 10  # of doing no good, after which it tries a reserve that looks no better
LONG_BATTLE_ROUNDS: Final = 40  # after which it follows an action's `appeal` only in every other round
