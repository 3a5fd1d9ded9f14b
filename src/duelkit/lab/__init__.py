"""Measurements of the rules that a game ships."""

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
from duelkit.support.extras import require

if TYPE_CHECKING:
    from duelkit.lab.rl.environments import BattleEnv, SoloEnv

__all__ = ["Workers", "balance", "calc", "compare", "env", "gym_env", "simulate", "sweep", "tournament", "tune"]


def env(pack: Pack | PackName, scenario: str | None = None, render_mode: str | None = None) -> "BattleEnv":
    """A PettingZoo AEC environment, with an agent for each seat."""
    require("rl", "duelkit.lab.env")
    from duelkit.lab.rl.environments import BattleEnv

    return BattleEnv(as_pack(pack), scenario, render_mode)


def gym_env(
    pack: Pack | PackName,
    scenario: str | None = None,
    opponent: str | None = None,
    seat: int = 0,
    render_mode: str | None = None,
) -> "SoloEnv":
    """A Gymnasium environment for one seat. `opponent` plays the other side; by default, the scenario's agents do."""
    battles = env(pack, scenario, render_mode)
    from duelkit.lab.rl.environments import SoloEnv

    return SoloEnv(battles, opponent, seat)
