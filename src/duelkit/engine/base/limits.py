"""Sizes past which input is refused, or a runaway rule is stopped. docs/formats.md lists them for users."""

# Files
MAX_FILE_BYTES = 20_000_000
MAX_PICTURE_PIXELS = 4096 * 4096
MAX_MUSIC_SECONDS = 300
MAX_SOUND_SECONDS = 30
MAX_DEFINITIONS = 100_000  # in one pack

# Formulas and effects
MAX_FORMULA_LENGTH = 2_000  # characters
MAX_FORMULA_DEPTH = 40  # levels of nesting
# Every number stays strictly between this and its negative, where floats still hold whole ones exactly.
MAX_NUMBER = 1e15
MAX_DICE = 1_000  # in one roll
MAX_EFFECT_DEPTH = 20  # effects inside effects, or actions that use actions
MAX_EFFECT_REPEATS = 10_000  # in one action
MAX_TRIGGER_CHAIN = 200  # triggers that set each other off

# Battles
MAX_TEAM_SIZE = 100
MAX_SUMMONS = 20  # standing on one side at once
MAX_CARDS = 500  # in one deck
MAX_TURNS_PER_ROUND = 20  # for one fighter
MAX_ROUNDS = 100_000

# Campaigns
MAX_STORY_STEPS = 10_000  # between one choice of the player's and the next
MAX_FLOORS = 30  # of a generated map
MAX_LANES = 6  # stops on one floor of such a map
