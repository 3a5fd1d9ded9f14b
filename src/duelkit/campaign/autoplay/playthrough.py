"""A whole run with nobody at the keys."""

from duelkit.agents import HUMAN, decide, seat_agents, without_search
from duelkit.agents.registry import read_name
from duelkit.campaign.autoplay.catching import Catcher
from duelkit.campaign.autoplay.decisions import choose_between_battles
from duelkit.campaign.autoplay.ledger import Ledger
from duelkit.campaign.autoplay.standing_orders import wished
from duelkit.campaign.run import Run
from duelkit.campaign.tasks import CONCLUDE, FightResult, RunResult
from duelkit.engine.base.requests import Outcome

MOST_STOPS = 1000  # a campaign's paths may loop
MOST_CHOICES = 5_000  # and so may its questions
MOST_STALEMATES = 3
MOST_DEFEATS = 6  # where a defeat is not the end, this many are


def _fight(run: Run, agent: str, quick: bool, ledger: Ledger) -> Outcome:
    battle = run.battle
    assert battle is not None
    names = [agent if name == HUMAN else without_search(name) if quick else name for name in battle.roster.agents]
    ours, *others = seat_agents(names, battle.seed)
    base, orders = read_name(agent)
    if ours and run.world.campaign.book and base != "first":
        ours = Catcher(ours, run, orders.shunned)
    while battle.outcome is None:
        ledger.fight(battle, decide(battle, [ours, *others]))
    return battle.outcome


def _held(run: Run) -> frozenset[str]:
    worn = (name for member in run.party.team for name in (*member.traits, *(piece.id for piece in member.gear)))
    return frozenset([*worn, *(relic.id for relic in run.party.inventory.relics)])


def _where_stuck(run: Run) -> str:
    visits = run.story.visits
    return max(visits, key=visits.__getitem__) if run.result is None and run.stops > MOST_STOPS else run.encounter.id


def play_through(run: Run, agent: str, quick: bool = False) -> RunResult:
    """`first` takes the first option between battles too. Any other agent leaves those choices to the autopilot."""
    (base, orders), ledger = read_name(agent), Ledger(run)
    visits, decisions, fights = list[FightResult](), 0, []
    while run.result is None and run.stops <= MOST_STOPS and run.story.choices <= MOST_CHOICES:
        if run.story.defeats >= MOST_DEFEATS or sum(visit.stalled for visit in visits) >= MOST_STALEMATES:
            break
        if (battle := run.battle) is None:
            choice = wished(run, orders, ledger)
            ledger.choose(choice or (run.options()[0] if base == "first" else choose_between_battles(run, orders)))
            continue
        stop, step, level, defeats = run.encounter.id, run.stops, run.level, run.story.defeats
        outcome = _fight(run, agent, quick, ledger)
        ledger.choose(CONCLUDE)
        lost, stalled = run.story.defeats > defeats, outcome.reason == "round_cap"
        visits.append(FightResult(stop, step, outcome.winner == 0, lost, stalled, outcome.rounds, level, run.money))
        decisions += battle.decisions
        fights.append(battle.roster.scenario)
    result = run.result if run.result in ("won", "lost") else "lost" if run.story.defeats >= MOST_DEFEATS else None
    stuck_at = "" if result else _where_stuck(run)
    return RunResult(
        result, visits, run.ending, stuck_at, ledger.money, ledger.deeds, _held(run), decisions, (*fights,)
    )
