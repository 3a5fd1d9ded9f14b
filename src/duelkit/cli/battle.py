"""`duelkit battle`: plays one battle, on a screen or as a stream of JSON events."""

import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from duelkit.agents import decide, seat_agents, seat_names
from duelkit.cli import options
from duelkit.cli.front_end import run_interactively
from duelkit.cli.media import warn_of_unusable_files
from duelkit.cli.output import check_output_file, print_json
from duelkit.engine.base.errors import DuelkitError
from duelkit.packs import Pack, installed_games, load
from duelkit.packs.assets.locales import switch_language
from duelkit.packs.battle_setups import BattleSetup
from duelkit.storage.replays import Recorder
from duelkit.storage.settings import load_settings
from duelkit.ui.flows.battle import BattleModel
from duelkit.ui.flows.watching import WatchModel

_REPLAY_SIGNATURE = b'{"kind":"duelkit replay"'
_RANDOM_SEED_LIMIT = 10**9


def command(
    pack_name: options.PackArgument,
    scenario: options.ScenarioArgument = None,
    text_only: options.TextOption = False,
    seed: options.SeedOption = None,
    agents: options.AgentsOption = "",
    team: options.TeamOption = "",
    foes: options.FoesOption = "",
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a replay here.")] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Start again, on the same seed, whenever the pack is saved.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="No screen: print one event a line.")] = False,
    allow_code: options.CodeOption = False,
    language: options.LanguageOption = "",
) -> None:
    """Play one battle."""
    if record:
        check_output_file(record, "replay", signature=_REPLAY_SIGNATURE)
    if as_json and language:
        raise DuelkitError("--json is the same in every language, so it cannot go with --language")
    if seed is None:
        # JSON output is the same for the same arguments, so its seed cannot be random.
        seed = 0 if as_json else secrets.randbelow(_RANDOM_SEED_LIMIT)
    launcher = _BattleLauncher(
        pack_name=pack_name,
        allow_code=allow_code,
        battle_setup=BattleSetup(scenario, team=options.parse_list(team), foes=options.parse_list(foes)),
        seed=seed,
        agents=agents,
        language=language,
        unattended=as_json,
    )
    if watch:
        _check_can_watch(pack_name, as_json=as_json, is_recording=record is not None)
        run_interactively(
            lambda session: WatchModel(pack_name, launcher.start, session), text_only=text_only, ticking=True
        )
        return

    pack, recorder, seats = launcher.start()
    if as_json:
        _play_unattended(recorder, seats, seed)
    else:
        warn_of_unusable_files(pack)
        language_code = options.parse_language(language) if language else ""
        run_interactively(
            lambda session: BattleModel(pack, recorder, seats, session), text_only=text_only, language=language_code
        )
    if record:
        launcher.save_replay(record, pack, recorder)
    if as_json:
        for event in recorder.events:
            print_json(event.to_json())


@dataclass(frozen=True)
class _BattleLauncher:
    """Starts the battle that the command line asks for. `--watch` does so again after every change to the pack."""

    pack_name: str
    allow_code: bool
    battle_setup: BattleSetup
    seed: int
    agents: str  # the value of `--agents`
    language: str  # the value of `--language`
    unattended: bool  # whether there is no screen, and so no human player

    def start(self) -> tuple[Pack, Recorder, list[str]]:
        """Load the pack afresh, and return it with the recorder of a new battle and the name of each seat's agent."""
        pack = load(self.pack_name, allow_code=self.allow_code)
        if not self.unattended:
            pack = switch_language(pack, self._language_for(pack))
        recorder = self._new_recorder(pack)
        default_agents = recorder.battle.roster.scenario.agents
        seats = seat_names(default_agents, options.parse_agents(self.agents), unattended=self.unattended)
        pack.check_agents(seats)  # a wrong name should fail before a window opens
        return pack, recorder, seats

    def save_replay(self, file: Path, pack: Pack, recorder: Recorder) -> None:
        """Write the replay of a battle that `start` began."""
        if pack.original:
            # A replay is kept in the pack's own words, so that it can be verified. So make the same choices in those.
            choices = recorder.choices
            recorder = self._new_recorder(pack.original)
            for choice in choices:
                recorder.choose(choice)
        pack_location = None if pack.bundled else pack.source.location
        recorder.save(file, pack.id, pack.digest, pack_location)

    def _language_for(self, pack: Pack) -> str:
        """Return the language that was asked for, or else the one in the player's settings."""
        if self.language:
            return options.parse_available_language(self.language, pack)
        settings, _warning = load_settings()
        return settings.language

    def _new_recorder(self, pack: Pack) -> Recorder:
        scenario = self.battle_setup.to_scenario(pack)
        return Recorder(pack.battle(scenario, self.seed))


def _check_can_watch(pack_name: str, *, as_json: bool, is_recording: bool) -> None:
    """Refuse `--watch` with an option that needs the battle to end, or for a pack that the user cannot edit."""
    if as_json or is_recording:
        other_option = "--json" if as_json else "--record"
        raise DuelkitError(f"--watch starts the battle again and again, so it cannot go with {other_option}")
    if pack_name in installed_games():
        raise DuelkitError(
            f"{pack_name} comes with duelkit; watch your own copy, from `duelkit new DIR --from {pack_name}`"
        )


def _play_unattended(recorder: Recorder, seats: list[str], seed: int) -> None:
    """Have the agents named in `seats` play a battle to its end."""
    agents = seat_agents(seats, seed)
    while recorder.battle.outcome is None:
        recorder.choose(decide(recorder.battle, agents))
