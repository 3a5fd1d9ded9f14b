from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from duelkit.engine.base.schema import Definition, Many, Named, Text
from duelkit.engine.compiler.checker import Checker
from duelkit.packs import Pack, Plugin

LINES = """greeting no_name choose send_off friend_before brash_before sly_before rematch
friend_won brash_lost sly_won friend_lost"""


class Line(Named):
    also_shown = ("variants",)
    variants: Annotated[Many[Text], Field(min_length=1)]


class MonstersPlugin(Plugin):
    folder = Path(__file__).parent / "pack"
    tables: Mapping[str, type[Definition]] = {"lines": Line}

    def check(self, pack: Pack, check: Checker) -> None:
        for name in LINES.split():
            if name not in pack.tables["lines"]:
                check.report(f"the game needs the line [lines.{name}]", "lines")
        for name, scenario in pack.scenarios.items():
            if scenario.sides[0].team[0].unit is None or len(scenario.sides[0].agents) != 2:
                message = "the player's side needs two agents, and a named monster first"
                check.report(message, "scenarios", name, "sides", 0)

    def game_class(self) -> Any:
        from duelkit.games.monsters.game import Game

        return Game


PLUGIN = MonstersPlugin()
