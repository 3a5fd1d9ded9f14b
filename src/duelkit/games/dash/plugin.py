from collections.abc import Mapping
from pathlib import Path
from typing import Any

from duelkit.campaign.tasks import RunResult
from duelkit.engine.base.schema import Definition
from duelkit.engine.compiler.checker import Checker
from duelkit.games.dash.catalogue import TABLES, Catalogue
from duelkit.games.dash.team import CAREER, line_ups
from duelkit.packs import Pack, Plugin


class DashPlugin(Plugin):
    folder = Path(__file__).parent / "pack"
    tables: Mapping[str, type[Definition]] = TABLES

    def check(self, pack: Pack, check: Checker) -> None:
        Catalogue(pack).check(check)

    def game_class(self) -> Any:
        from duelkit.games.dash.game import Game

        return Game

    def stops(self, pack: Pack) -> Mapping[str, str]:
        stops = line_ups(catalogue := Catalogue(pack)).items()
        story = {
            f"{name}{CAREER}": f"{s.name} (in a career)" for name, s in catalogue.stages.items() if s.group == "story"
        }
        return story | {stop: s.name if stop == s.id else f"{s.name} (reference team)" for stop, (s, _) in stops}

    def play_through(self, pack: Pack, seed: int, agent: str, quick: bool) -> RunResult:
        from duelkit.games.dash.playthroughs import play_through

        return play_through(pack, seed, agent)


PLUGIN = DashPlugin()
