"""The form in which a player's profile is stored. Field names are keys in the save file."""

from duelkit.campaign.save import StoredBattle
from duelkit.engine.base.schema import EMPTY_TABLE, Definition, Number, Table, Whole
from duelkit.games.dash.definitions import Stage, Tile
from duelkit.games.dash.garden import Pet
from duelkit.games.dash.team import Team

StoredGrids = tuple[tuple[str, ...], tuple[str, ...]]  # the cards of the Main Grid, and of the Secondary Grid


class StoredAttempt(Definition):
    """An attempt that was left in its duel. The stage is kept whole, because a player's own stage file may change."""

    stage: Stage
    tiles: tuple[Tile, ...] = ()  # from the stage's own file
    team: Team
    seed: int
    chases: Whole  # how many have been run
    showing: Table[Number]  # the numbers of its `StageStats`
    freed: tuple[str, ...] = ()  # animals
    duel: StoredBattle


class StoredProfile(Definition):
    """A whole save. `Profile` explains what its parts mean."""

    wallet: Table[Whole]
    cards: list[str]
    goods: Table[Whole]
    main: list[str]
    support: list[str]
    cleared: list[str]
    red_rings_taken: Table[tuple[int, ...]]
    best_distance: Whole
    teams: tuple[StoredGrids, ...] = ()  # the one at `slot` is out of date: `main` and `support` hold that team
    slot: Whole = 0
    upgrades: Table[Whole] = EMPTY_TABLE
    ranks: Table[str] = EMPTY_TABLE
    missions: Table[Whole] = EMPTY_TABLE
    pets: tuple[Pet, ...] = ()
    animals: Table[Whole] = EMPTY_TABLE
    habitats: tuple[str, ...] = ()
    under_way: StoredAttempt | None = None
