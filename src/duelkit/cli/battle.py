from pathlib import Path
from typing import Annotated

import typer

from duelkit.agents import decide, seat_agents, seat_names
from duelkit.cli import common
from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import Pack, installed_games, load
from duelkit.packs.assets.locales import in_language
from duelkit.packs.battle_setups import BattleSetup
from duelkit.storage.replays import Recorder
from duelkit.storage.settings import load_settings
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
    team: common.TeamOption = "",
    foes: common.FoesOption = "",
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a replay here.")] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Start again, on the same seed, whenever the pack is saved.")
    ] = False,
    json: Annotated[bool, typer.Option("--json", help="No screen: print one event a line.")] = False,
    allow_code: common.CodeOption = False,
    language: common.LanguageOption = "",
) -> None:
    """Play one battle."""
    if record:
        common.check_output(record, "replay", b'{"kind":"duelkit replay"')
    # JSON output is the same for the same arguments, so there a missing seed is 0.
    fixed_seed = (seed or 0) if json else common.fresh_seed(seed)
    venue = BattleSetup(scenario, common.listed(team), common.listed(foes))

    def set_up() -> tuple[Pack, Recorder, list[str]]:
        game = load(pack, allow_code)
        if not json:
            game = in_language(
                game, common.checked_language(language, game) if language else load_settings()[0].language
            )
        battle = game.battle(venue.setup(game), fixed_seed)
        seats = seat_names(battle.roster.scenario.agents, common.agent_list(agents), unattended=json)
        game.check_agents(seats)  # a wrong name should fail before a window opens
        return game, Recorder(battle), seats

    if json and language:
        raise DuelkitError("--json is the same in every language, so it cannot go with --language")
    if watch:
        _watch(pack, set_up, text, conflict="--json" if json else "--record" if record else "")
        return
    game, recorder, seats = set_up()
    if json:
        players = seat_agents(seats, fixed_seed)
        while recorder.battle.outcome is None:
            recorder.choose(decide(recorder.battle, players))
    else:
        common.warn_of_files(game)
        common.present(
            lambda session: BattleModel(game, recorder, seats, session),
            text,
            language=language and common.checked_language(language),
        )
    if record and game.original:  # a replay is kept in the pack's own words, so that it can be verified
        played, recorder = recorder, Recorder(game.original.battle(venue.setup(game.original), fixed_seed))
        for choice in played.choices:
            recorder.choose(choice)
    if record:
        recorder.save(record, game.id, game.digest, None if game.bundled else game.source.location)
    for event in recorder.events if json else ():
        common.print_json(event.to_json())
