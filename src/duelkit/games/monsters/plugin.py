"""The entry point through which duelkit finds Something Monsters, and the table of dialogue that it adds to a pack."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from duelkit.engine.base.schema import Definition, Many, Named, Text
from duelkit.engine.compiler.checker import Checker
from duelkit.packs import Pack, Plugin

if TYPE_CHECKING:
    from duelkit.games.monsters.game import Game

_REQUIRED_LINES = (
    "greeting",
    "no_name",
    "choose",
    "send_off",
    "friend_before",
    "brash_before",
    "sly_before",
    "rematch",
    "friend_won",
    "brash_lost",
    "sly_won",
    "friend_lost",
)
_PLAYER_SIDE_SEATS = 2  # the player and the friend


class Line(Named):
    """A line of dialogue. Its variants take turns from one game to the next, and may have a blank for {name}."""

    also_shown = ("variants",)
    variants: Annotated[Many[Text], Field(min_length=1)]


class MonstersPlugin(Plugin):
    """Adds the `[lines]` table to the pack format, and gives the game its own title screen and scenes."""

    folder = Path(__file__).parent / "pack"
    tables: Mapping[str, type[Definition]] = {"lines": Line}

    def check(self, pack: Pack, check: Checker) -> None:
        """Report any line that the game's code speaks but the pack lacks, and any scenario that it could not offer."""
        for line_id in _REQUIRED_LINES:
            if line_id not in pack.plugin_tables["lines"]:
                check.report(f"the game needs the line [lines.{line_id}]", "lines")
        for scenario_id, scenario in pack.scenarios.items():
            player_side = scenario.sides[0]
            if player_side.team[0].unit is None or len(player_side.agents) != _PLAYER_SIDE_SEATS:
                message = "the player's side needs two agents, and a named monster first"
                check.report(message, "scenarios", scenario_id, "sides", 0)

    def game_class(self) -> "type[Game]":
        from duelkit.games.monsters.game import Game

        return Game


PLUGIN = MonstersPlugin()
