"""The lab measures a game's balance by having agents play its real rules. This module is its public API."""

from typing import TYPE_CHECKING

from duelkit.lab.running.workers import Workers
from duelkit.lab.studies.balancing import balance
from duelkit.lab.studies.calculation import calc
from duelkit.lab.studies.comparison import compare
from duelkit.lab.studies.simulation import simulate
from duelkit.lab.studies.tournaments import tournament
from duelkit.lab.studies.tuning import sweep, tune
from duelkit.packs import Pack
from duelkit.packs.loader import as_pack
from duelkit.packs.read.lookup import PackName
from duelkit.support.extras import require_extra

if TYPE_CHECKING:
    from duelkit.lab.rl.environments import BattleEnv, SoloEnv

__all__ = ["Workers", "balance", "calc", "compare", "env", "gym_env", "simulate", "sweep", "tournament", "tune"]


def env(pack: Pack | PackName, scenario: str | None = None, render_mode: str | None = None) -> "BattleEnv":
    """Make a PettingZoo AEC environment for a scenario, with an agent for each seat. It needs the `rl` extra."""
    require_extra("rl", "duelkit.lab.env")
    from duelkit.lab.rl.environments import BattleEnv

    return BattleEnv(as_pack(pack), scenario, render_mode)


def gym_env(
    pack: Pack | PackName,
    scenario: str | None = None,
    opponent: str | None = None,
    seat: int = 0,
    render_mode: str | None = None,
) -> "SoloEnv":
    """Make a Gymnasium environment for one seat of a scenario. It needs the `rl` extra.

    `opponent` names the agent that plays the other side. By default the scenario's own agents do.
    """
    battle_env = env(pack, scenario, render_mode)  # before the import, so that a missing extra gets a clear message
    from duelkit.lab.rl.environments import SoloEnv

    return SoloEnv(battle_env, opponent, seat)
