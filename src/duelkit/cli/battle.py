from pathlib import Path
from typing import Annotated

import typer

from duelkit.agents import decide, seat_agents, seat_names
from duelkit.cli import common
from duelkit.engine.errors import DuelkitError
from duelkit.packs import load
from duelkit.storage.replays import Recorder
from duelkit.ui.battle_flow import BattleModel


def command(
    pack: common.PackArgument,
    scenario: common.ScenarioArgument = None,
    text: common.TextOption = False,
    seed: common.SeedOption = None,
    agents: common.AgentsOption = "",
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a replay here.")] = None,
    json: Annotated[bool, typer.Option("--json", help="No screen: print one event a line.")] = False,
    allow_code: common.CodeOption = False,
) -> None:
    """Play one battle."""
    game = load(pack, allow_code)
    # JSON output is the same for the same arguments, so there a missing seed is 0.
    battle = game.battle(scenario, (seed or 0) if json else common.fresh_seed(seed))
    seats = seat_names(battle.cast.scenario.agents, common.agent_list(agents), unattended=json)
    players, recorder = seat_agents(seats, battle.seed), Recorder(battle)
    if record and (record.is_dir() or not record.parent.is_dir()):
        raise DuelkitError(f"{record}: cannot record there; name a file in a folder that exists")
    if json:
        while battle.outcome is None:
            recorder.choose(decide(battle, players))
    else:
        common.present(lambda session: BattleModel(game, recorder, seats, session), text)
    if record:
        recorder.save(record, game.id, game.digest, None if game.bundled else game.source.location)
    for event in recorder.events if json else ():
        common.print_json(event.to_json())
