"""What each action is worth, by restricted play: the same battles without it or, if it goes unused, made to use it."""

from itertools import chain

from duelkit.lab.audit import strategies
from duelkit.lab.audit.exploits import CLEAR, GAIN, Hunt
from duelkit.lab.audit.findings import Severity, finding, names
from duelkit.lab.audit.strategies import agent_for
from duelkit.lab.audit.survey import AuditConfig, Ground
from duelkit.lab.audit.symptoms import symptom
from duelkit.lab.audit.trials import FRESH, Sample, Trial, afford, sample
from duelkit.lab.measures.statistics import Estimate
from duelkit.lab.report.summaries import Report
from duelkit.lab.running.experiments import Experiment, together

ALLOWANCE = 14_000
TO_CONFIRM = 500
FEWEST, MOST = 10, 200  # battles for an action
UNUSED = 0.02  # of the turns that offer it
DECISIVE, EACH_USE = 0.3, 0.2  # in lead
HOPELESS, WALKOVER = 0.15, 0.88  # win rates
CROWDING = 0.9  # of the turns that offer another attack
TRAP = 0.15  # in wins


def is_used(ground: Ground, action: str) -> bool:
    return ground.usual.by_action(0, "chosen")[action] > UNUSED * ground.usual.by_action(0, "offered")[action]


def worth_row(kind: str, thing: str, name: str, where: str, how: str, games: int, worth: Estimate) -> Report:
    return {"kind": kind, "id": thing, "name": name, "where": where, "how": how, "games": games, "worth": worth}


def _preference(ground: Ground, sample: Sample, action: str) -> float:
    """One that has a price only crowds out the rest if the price does not hold it back."""
    turns = "turns" if ground.arena.pack.rules.actions[action].restricted else "contests"
    chances = sum(sample.tally["unit", 0, unit, turns] for unit in sample.units(0, action))
    return sample.by_action(0, "preferred")[action] / chances if chances >= sample.games > 0 else 0


def _crowds_out_the_rest(ground: Ground, usual: Sample, action: str) -> Experiment[float]:
    """The share of turns, if a planner agrees; or else 0."""
    if (part := _preference(ground, usual, action)) < CROWDING:
        return 0
    games = afford(TO_CONFIRM, ground.cost("planner"), 4, 24)
    planned = yield from sample(Trial(ground.arena, "planner", seed=FRESH, census=True), games)
    return part if _preference(ground, planned, action) >= CROWDING else 0


def _stands_in_the_way(ground: Ground, action: str, hunts: list[Hunt], gain: float) -> bool:
    """Whether a ban helps only by making room for something that greedy underrates."""
    actions = ground.arena.pack.rules.actions
    finalists = (entry for hunt in hunts if hunt.ground is ground for entry in hunt.gains.items())
    gains = (score for orders, score in finalists if orders and not any(actions[o.thing].is_plain for o in orders))
    return actions[action].is_plain or max(gains, default=0) >= gain


def _judge(brief: AuditConfig, ground: Ground, action: str, hunts: list[Hunt]) -> Experiment[None]:
    arena, banned, name = ground.arena, agent_for(ground.player, (), action), brief.pack.name_of(action)
    games = afford(TO_CONFIRM, ground.cost(), 40, 200)
    trials = (Trial(arena, agent, seed=FRESH, census=True) for agent in (ground.player, banned))
    usual, without = yield from together(sample(trial, games) for trial in trials)
    gain, lead, watch = usual.wins_over(without), usual.lead_over(without), arena.simulate(banned, games=games)
    figures = f"in {arena.title}, {ground.player} wins {usual.wins:.0%} with it and {without.wins:.0%} without"
    if (
        gain["value"] <= -TRAP
        and gain["high"] < -TRAP / 3
        and not _stands_in_the_way(ground, action, hunts, without.score - usual.score)
    ):
        message = f"{name} is a trap: it looks like the best choice, but {figures}."
        brief.dossier.findings.append(finding("trap", "minor", [action], message, gain, watch))
    if gain["low"] <= 0:
        return
    crowding, sign = (
        (yield from _crowds_out_the_rest(ground, usual, action)),
        symptom(brief.pack, usual, without, [action]),
    )
    each_use = lead["value"] * usual.games / max(1, usual.by_action(0, "uses")[action])
    is_a_must = bool(usual.units(1, action)) and without.wins <= HOPELESS
    decides = gain["value"] >= GAIN and (is_a_must or usual.wins >= WALKOVER)
    is_outsize = lead["value"] >= (CLEAR if sign else DECISIVE) and bool(sign or crowding or each_use >= EACH_USE)
    severity: Severity = "severe" if decides and is_outsize else "minor"
    if severity == "severe" or (crowding and arena.among_peers and usual.units(1, action)):
        crowds = f"It crowds out the rest, as the best choice in {crowding:.0%} of turns." if crowding else ""
        message = " ".join(filter(None, (f"{name} is too strong: {figures}.", sign or crowds)))
        brief.dossier.findings.append(finding("dominant_action", severity, [action], message, gain, watch))


def _weigh(brief: AuditConfig, ground: Ground, action: str, games: int, hunts: list[Hunt]) -> Experiment[None]:
    pack, is_banned = brief.pack, is_used(ground, action)
    found = (hunt.best for hunt in hunts if hunt.ground is ground and action in (order.thing for order in hunt.best))
    strategy = () if is_banned else next(chain(found, strategies.singles(pack, [action])))
    agents = (ground.player, agent_for(ground.player, strategy, *[action] * is_banned))
    usual, other = yield from together(sample(Trial(ground.arena, agent), games) for agent in agents)
    if not other.games or usual.leads == other.leads:  # its only attack, or never of any use here
        return
    using, doing_without = (usual, other) if is_banned else (other, usual)
    kind, how = "item" if pack.rules.actions[action].is_item else "action", "banned" if is_banned else "forced"
    worth, lead = using.wins_over(doing_without), using.lead_over(doing_without)
    brief.dossier.worth.append(
        worth_row(kind, action, pack.name_of(action), ground.arena.title, how, other.games, worth)
    )
    is_suspect = lead["value"] >= CLEAR or worth["value"] <= -TRAP / 2
    if is_banned and (is_suspect or _preference(ground, ground.usual, action) >= CROWDING):
        yield from _judge(brief, ground, action, hunts)


def weigh_actions(brief: AuditConfig, grounds: list[Ground], hunts: list[Hunt]) -> Experiment[None]:
    """Where there is not room for all, those that are used come first: the hunt has tried the others."""
    wanted = [(ground, action) for ground in grounds for action in ground.fresh]
    wanted.sort(key=lambda entry: (not is_used(*entry), entry[0].cost()))
    left, kept = brief.allowance(ALLOWANCE), 0
    while kept < len(wanted) and (left := left - FEWEST * wanted[kept][0].cost()) >= 0:
        kept += 1
    games = afford(brief.allowance(ALLOWANCE), sum(ground.cost() for ground, _ in wanted[:kept]), FEWEST, MOST)
    if unweighed := [action for _, action in wanted[kept:]]:
        brief.dossier.not_tested.append(f"Not weighed by restricted play: {names(brief.pack, unweighed)}.")
    yield from together(_weigh(brief, ground, action, games, hunts) for ground, action in wanted[:kept])
