"""Sizes past which input is refused, or a runaway rule is stopped. docs/formats.md lists them for users."""

# Files
FILE_BYTES = 20_000_000
PICTURE_PIXELS = 4096 * 4096
MUSIC_SECONDS = 300
SOUND_SECONDS = 30
DEFINITIONS = 100_000  # in one pack

# Formulas and effects
FORMULA_LENGTH = 2_000  # characters
FORMULA_DEPTH = 40  # levels of nesting
NUMBER = 1e15  # every number stays strictly between this and its negative, where floats still hold whole ones exactly
DICE = 1_000  # in one roll
EFFECT_DEPTH = 20  # effects inside effects, or actions that use actions
EFFECT_REPEATS = 10_000  # in one action
TRIGGER_CHAIN = 200  # triggers that set each other off

# Battles
TEAM_SIZE = 100
SUMMONS = 20  # standing on one side at once
CARDS = 500  # in one deck
TURNS_A_ROUND = 20  # for one fighter
ROUNDS = 100_000

# Campaigns
STORY_STEPS = 10_000  # between one choice of the player's and the next
FLOORS = 30  # of a generated map
LANES = 6  # stops on one floor of such a map
