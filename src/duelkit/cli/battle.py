from pathlib import Path
from typing import Annotated

import typer

from duelkit.agents import decide, seat_agents, seat_names
from duelkit.cli import common
from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import Pack, installed_games, load
from duelkit.storage.replays import Recorder
from duelkit.ui.flows.battle import BattleModel
from duelkit.ui.flows.watching import SetUp, WatchModel


def _watch(pack: str, set_up: SetUp, text: bool, conflict: str) -> None:
    if conflict:
        raise DuelkitError(f"--watch starts the battle again and again, so it cannot go with {conflict}")
    if pack in installed_games():
        raise DuelkitError(f"{pack} comes with duelkit; watch your own copy, from `duelkit new DIR --from {pack}`")
    common.present(lambda session: WatchModel(pack, set_up, session), text, ticking=True)


def command(
    pack: common.PackArgument,
    scenario: common.ScenarioArgument = None,
    text: common.TextOption = False,
    seed: common.SeedOption = None,
    agents: common.AgentsOption = "",
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a replay here.")] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Start again, on the same seed, whenever the pack is saved.")
    ] = False,
    json: Annotated[bool, typer.Option("--json", help="No screen: print one event a line.")] = False,
    allow_code: common.CodeOption = False,
) -> None:
    """Play one battle."""
    if record:
        common.check_output(record, "replay", b'{"kind":"duelkit replay"')
    # JSON output is the same for the same arguments, so there a missing seed is 0.
    fixed_seed = (seed or 0) if json else common.fresh_seed(seed)

    def set_up() -> tuple[Pack, Recorder, list[str]]:
        game = load(pack, allow_code)
        battle = game.battle(scenario, fixed_seed)
        seats = seat_names(battle.roster.scenario.agents, common.agent_list(agents), unattended=json)
        seat_agents(seats, fixed_seed)  # a wrong name should fail before a window opens
        return game, Recorder(battle), seats

    if watch:
        _watch(pack, set_up, text, conflict="--json" if json else "--record" if record else "")
        return
    game, recorder, seats = set_up()
    if json:
        players = seat_agents(seats, fixed_seed)
        while recorder.battle.outcome is None:
            recorder.choose(decide(recorder.battle, players))
    else:
        common.present(lambda session: BattleModel(game, recorder, seats, session), text)
    if record:
        recorder.save(record, game.id, game.digest, None if game.bundled else game.source.location)
    for event in recorder.events if json else ():
        common.print_json(event.to_json())
