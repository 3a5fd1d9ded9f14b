"""Many battles between agents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from duelkit.agents import play_out, seat_agents, seat_names
from duelkit.engine.dice import derive_seed
from duelkit.lab.batches import Tally, run_games
from duelkit.lab.statistics import wilson
from duelkit.packs import Pack


@dataclass(frozen=True)
class _BattleJob:
    pack: Pack
    scenario: str
    agents: list[str]
    seed: int

    def __call__(self, game: int, tally: Tally) -> None:
        seed = derive_seed(self.seed, 2, game)
        battle = self.pack.battle(self.scenario, seed, events=False)
        outcome = play_out(battle, seat_agents(self.agents, seed))
        tally["winner", outcome.winner] += 1
        tally["reason", outcome.reason] += 1
        tally["rounds"] += outcome.rounds
        tally["first mover won"] += outcome.winner == battle.first_side


def simulate(
    pack: Pack,
    scenario: str | None = None,
    games: int = 1000,
    seed: int = 0,
    agents: Sequence[str] = (),
    workers: int | None = None,
    progress: Callable[[int], None] | None = None,
) -> dict[str, Any]:
    """The result as `duelkit simulate --json` prints it. `progress` is told how many games are done."""
    setup = pack.scenario(scenario)
    names = seat_names(setup.agents, agents, unattended=True)
    seat_agents(names, seed)  # a wrong name should fail here, not in a worker
    tally = run_games(_BattleJob(pack, setup.id, names, seed), games, workers, progress)
    findings = []
    if capped := tally["reason", "round_cap"]:
        cap = pack.rules.ruleset.round_cap
        message = f"{capped:,} of {games:,} battles reached the cap of {cap:,} rounds with neither side able to win."
        findings.append({"kind": "stalemate", "message": message})
    takes_turns = (setup.turn_order or pack.rules.ruleset.turn_order) not in ("speed", "simultaneous")
    return {
        "pack": pack.id,
        "scenario": setup.id,
        "agents": names,
        "seed": seed,
        "games": games,
        "wins": [tally["winner", 0], tally["winner", 1]],
        "draws": tally["winner", None],
        "win_rate": wilson(tally["winner", 0], games),
        "first_mover_win_rate": wilson(tally["first mover won"], games) if takes_turns else None,
        "mean_rounds": round(tally["rounds"] / games, 3),
        "endings": dict(
            sorted((key[1], n) for key, n in tally.items() if isinstance(key, tuple) and key[0] == "reason")
        ),
        "findings": findings,
    }
