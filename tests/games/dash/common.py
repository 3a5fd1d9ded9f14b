"""What the tests of Dash & Duel share."""

import duelkit
from duelkit.games.dash.catalogue import catalogue_of
from duelkit.games.dash.save import StoredProfile
from duelkit.games.dash.team import Team
from duelkit.storage.slots import Slot
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.session import Session

PACK = duelkit.load("dash")
CATALOGUE = catalogue_of(PACK)
STARTING_TEAM = Team(("sonic", "tails", "knuckles"))
FIRST_STAGE = CATALOGUE.stages["first_steps"]


def save_slot():
    """The file in which the game keeps the player's profile."""
    return Slot("saves/dash", "save", StoredProfile)


def game_in_terminal():
    """The game at its title screen, as the terminal plays it."""
    return game_for(PACK, seed=1, session=Session(text_only=True))
