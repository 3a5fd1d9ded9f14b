"""The entry point through which duelkit finds Dash & Duel."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from duelkit.campaign.results import RunResult
from duelkit.engine.base.schema import Definition
from duelkit.engine.compiler.checker import Checker
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.checks import check_catalogue
from duelkit.games.dash.definitions import TABLES
from duelkit.games.dash.team import CAREER_SUFFIX, stage_line_ups
from duelkit.packs import Pack, Plugin

if TYPE_CHECKING:
    from duelkit.games.dash.game import Game


class DashPlugin(Plugin):
    """Adds Dash's tables to the pack format, and gives the game its own menus and its own playthroughs."""

    folder = Path(__file__).parent / "pack"
    tables: Mapping[str, type[Definition]] = TABLES

    def check(self, pack: Pack, check: Checker) -> None:
        check_catalogue(Catalogue(pack), check)

    def game_class(self) -> "type[Game]":
        from duelkit.games.dash.game import Game

        return Game

    def fight_names(self, pack: Pack) -> Mapping[str, str]:
        """The name of each stage of a career, and then of each line-up, by the id that a playthrough reports."""
        catalogue = Catalogue(pack)
        names = {stage.id + CAREER_SUFFIX: f"{stage.name} (in a career)" for stage in catalogue.stages_in("story")}
        for stop, line_up in stage_line_ups(catalogue).items():
            stage = line_up.stage
            names[stop] = stage.name if stop == stage.id else f"{stage.name} (reference team)"
        return names

    def play_through(self, pack: Pack, seed: int, agent: str, quick: bool) -> RunResult:
        from duelkit.games.dash.playthroughs import play_through  # only the lab needs it

        return play_through(pack, seed, agent)


PLUGIN = DashPlugin()
