"""Actions that are never worth their turn. None is called so before a planner has passed it over too."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from duelkit.agents import decide, seat_agents
from duelkit.agents.orders import Order, ordered_option
from duelkit.engine.base.requests import PLAN, TURN, Option
from duelkit.engine.compiler.names import BUILT_IN_ACTIONS
from duelkit.engine.play.battle import Battle
from duelkit.lab.audit.ablation import UNUSED, is_used
from duelkit.lab.audit.exploits import Hunt
from duelkit.lab.audit.findings import Severity, finding, names
from duelkit.lab.audit.observed import again, by_subject, is_rare
from duelkit.lab.audit.survey import AuditConfig, Ground, kit_of, scout
from duelkit.lab.audit.trials import FRESH, Arena, Trial, afford, is_over, margin, sample
from duelkit.lab.measures.census import MILLI
from duelkit.lab.measures.statistics import by_battles, mean
from duelkit.lab.measures.tally import Tally
from duelkit.lab.running.experiments import Experiment, played, together
from duelkit.lab.running.jobs import BattleJob, game_seed
from duelkit.packs import Pack
from duelkit.packs.battle_setups import BattleSetup

ALLOWANCE = 6_000
MOMENTS = 3  # at once, a little later, and when hurt
FIRST_PROBES, MOST_PROBES = 8 * MOMENTS, 120 * MOMENTS
IDLE, SURELY_IDLE = 0.3, 0.4  # of what the usual choice gains over passing
PLANNED = 0.03  # of the turns that offer it
ENOUGH_BATTLES = 40
Counted = tuple[BattleJob, Tally]


@dataclass(frozen=True)
class Probe:
    """Plays on from one moment in three ways: with the action, by passing, and as usual."""

    arena: Arena
    player: str
    action: str

    def _option(self, battle: Battle, moment: int) -> Option | None:
        request = battle.request
        assert request is not None
        actor = battle.fighters[request.actor]
        is_time = (True, battle.round >= 3, actor.hp < actor.max_hp / 2)[moment]
        is_ours = request.seat == 0 and request.kind in (TURN, PLAN)
        return ordered_option(battle, (Order(self.action),)) if is_ours and is_time else None

    def __call__(self, game: int, tally: Tally) -> None:
        setup, moment = self.arena.setups[game % len(self.arena.setups)], game % MOMENTS
        battle = self.arena.pack.battle(setup, game_seed(0, game), events=False)
        players = seat_agents(self.arena.seats(setup, self.player), battle.seed)

        def after(option: Option) -> int:
            twin = battle.copy()
            assert twin.request is not None
            twin.request = twin.request._replace(options=(option,))
            twin.choose(option)
            while not is_over(twin):
                twin.choose(decide(twin, players))
            return round(MILLI * margin(twin))

        while not is_over(battle):
            usual = decide(battle, players)
            if option := self._option(battle, moment):
                passing = after(battle.rules.wait.option(-1))
                tally["over passing", moment, after(option) - passing] += 1
                tally["a turn", after(usual) - passing] += 1
                return
            battle.choose(usual)


def _is_idle(tally: Tally, most: float) -> bool:
    moments, turn = [tally.under("over passing", moment) for moment in range(MOMENTS)], mean(tally.under("a turn"))
    return turn["value"] > 0 and all(mean(gains)["value"] < most * turn["value"] for gains in moments if gains)


def _planner_passes(ground: Ground, action: str, allowance: float) -> Experiment[bool]:
    games = afford(allowance, ground.cost("planner", "planner"), 3, 24)
    planned = yield from sample(Trial(ground.arena, "planner", "planner", FRESH, census=True), games)
    counts = by_subject([planned.tally], "action")
    return counts[action, "chosen"] < PLANNED * counts[action, "offered"]


def _probe(brief: AuditConfig, ground: Ground, action: str, allowance: float) -> Experiment[None]:
    probe = Probe(ground.arena, "greedy", action)
    if not _is_idle((yield from played(probe, range(FIRST_PROBES))), most=1):
        return
    tally = yield from played(probe, range(afford(allowance, 3 * ground.cost("greedy"), FIRST_PROBES, MOST_PROBES)))
    gains = sum((Counter(tally.under("over passing", moment)) for moment in range(MOMENTS)), Counter[int]())
    gain, turn = mean(gains), mean(tally.under("a turn"))["value"]
    is_sure = gains.total() >= FIRST_PROBES and gain["high"] < SURELY_IDLE * turn
    if is_sure and _is_idle(tally, IDLE) and (yield from _planner_passes(ground, action, allowance)):
        name, effect = brief.pack.name_of(action), {key: round(value / turn, 6) for key, value in gain.items()}
        verdict = "is a trap: it does more harm than passing" if gain["high"] < 0 else "is hardly better than passing"
        message = f"{name} {verdict}. In {ground.arena.title} it is worth {effect['value']:.0%} of a usual turn."
        watch = ground.arena.simulate(f"greedy+{action}@odd")
        brief.dossier.findings.append(
            finding("trap" if gain["high"] < 0 else "useless_action", "minor", [action], message, effect, watch)
        )


def _creatures_of_habit(pack: Pack) -> set[str | None]:
    teams = [side.team for setup in pack.scenarios.values() for side in setup.sides if set(side.agents) == {"habit"}]
    teams += [encounter.team for encounter in pack.world.encounters.values() if encounter.agent == "habit"]
    habitual = {name for name, unit in pack.units.items() if unit.habits or unit.pattern}
    return {member.unit for team in teams for member in team} | habitual


def _choices(
    pack: Pack, scenarios: Sequence[Counted], duels: Tally
) -> tuple[Counter[tuple[str, str]], dict[str, BattleSetup]]:
    """By action: how often it was offered and chosen, and in how many battles; and a place where it was."""
    counts, venues, habitual = Counter[tuple[str, str]](), dict[str, BattleSetup](), _creatures_of_habit(pack)
    for venue, tally in (*((job.venue, tally) for job, tally in scenarios), (None, duels)):
        for (side, unit, name, what), count in tally.under("action").items():
            rule = pack.rules.actions[name]
            # A duel is no fair test of a price or of an area, and a creature of habit is not meant to choose well.
            if unit not in habitual and (venue or (rule.finder.chosen and not rule.restricted)):
                counts[name, what] += count
                counts[name, "battles"] += tally["unit", side, unit, "battles"] if what == "offered" else 0
                venues.setdefault(name, venue or BattleSetup(None, (unit,), (unit,)))
    return counts, venues


def _outclassed(
    brief: AuditConfig, action: str, venue: BattleSetup, seen: tuple[int, int, int], allowance: float
) -> Experiment[None]:
    ground = yield from scout(Arena.at(brief.pack, "", venue), "greedy")
    if (yield from _planner_passes(ground, action, allowance)):
        definition = brief.pack.actions[action]
        # A formula may pay off in a state that nobody came upon.
        severity: Severity = "note" if str in (type(definition.power), type(definition.accuracy)) else "minor"
        message = f"{definition.name} is outclassed: it was the best choice in {seen[0]:,} of {seen[1]:,} turns."
        watch = ground.arena.simulate("planner", "planner", 50)
        brief.dossier.findings.append(finding("useless_action", severity, [action], message, by_battles(*seen), watch))


def doing_nothing(brief: AuditConfig, scenarios: Sequence[Counted]) -> None:
    """`scenarios` should include random play, which tries everything."""
    counts = by_subject((tally for _, tally in scenarios), "action")
    battles = Counter[str]()
    where: dict[str, Counted] = {}
    for job, tally in scenarios:
        for (side, unit, name, what), count in tally.under("action").items():
            if what == "uses":
                battles[name] += min(count, tally["unit", side, unit, "battles"])
                where.setdefault(name, (job, tally))
    for name, (job, tally) in where.items():
        action, seen = brief.pack.rules.actions[name], (counts[name, "worked"], counts[name, "uses"], battles[name])
        if name not in BUILT_IN_ACTIONS and (action.definition.effects or action.is_attack) and is_rare(*seen):
            message = f"{action.definition.name} does nothing: {seen[0]:,} of {seen[1]:,} uses had any effect."
            brief.dossier.findings.append(
                finding("useless_action", "minor", [name], message, by_battles(*seen), again(job, tally.games))
            )


def _overshadowed(brief: AuditConfig) -> Iterator[str]:
    """Beside a culprit, or against a foe that cannot be hurt, any action looks useless."""
    blamed, kinds = (
        brief.dossier.blamed,
        {found["kind"] for found in brief.dossier.findings if found["severity"] == "severe"},
    )
    weak = {found["subject"] for found in brief.dossier.findings if found["kind"] in ("useless_action", "trap")}
    for unit in brief.pack.units:
        kit = kit_of(brief.pack, unit)
        if kinds & {"stalemate", "unhittable"} or (blamed - weak) & {unit, *kit}:
            yield from kit


def seek_duds(
    brief: AuditConfig, grounds: list[Ground], hunts: list[Hunt], scenarios: Sequence[Counted], duels: Tally
) -> Experiment[None]:
    """`scenarios` are greedy's own, in every seat."""
    pack, (counts, venues) = brief.pack, _choices(brief.pack, scenarios, duels)
    helpful = {order.thing for hunt in hunts for orders, gain in hunt.gains.items() if gain > 0 for order in orders}
    spared = helpful | brief.dossier.blamed | set(_overshadowed(brief))
    seen = {name: (counts[name, "chosen"], counts[name, "offered"], counts[name, "battles"]) for name in venues}
    unchosen = {name for name, (chosen, offered, _) in seen.items() if chosen < UNUSED * offered}
    plain = [name for name in seen if name in unchosen - spared and pack.rules.actions[name].is_plain]
    plain = [name for name in plain if min(seen[name][1:]) >= ENOUGH_BATTLES]
    subtle = [
        (ground, name)
        for ground in sorted(grounds, key=Ground.cost)
        for name in ground.fresh
        if ground.usual.by_action(0, "offered")[name]
        and not (is_used(ground, name) or name in spared or name in seen.keys() - unchosen)
        and not (pack.rules.actions[name].is_plain or pack.rules.actions[name].is_item)
    ]
    left, kept = brief.allowance(ALLOWANCE) / 2, 0
    while kept < len(subtle) and (left := left - 3 * FIRST_PROBES * subtle[kept][0].cost("greedy")) >= 0:
        kept += 1
    most = int(8 * brief.effort)
    if unprobed := [*(name for _, name in subtle[kept:]), *plain[most:]]:
        brief.dossier.not_tested.append(
            f"Greedy never chooses these, which may be its own fault: {names(pack, unprobed)}."
        )
    each = brief.allowance(ALLOWANCE) / max(6, kept + len(plain[:most]))
    probes = [_probe(brief, ground, name, each) for ground, name in subtle[:kept]]
    yield from together([*probes, *(_outclassed(brief, name, venues[name], seen[name], each) for name in plain[:most])])
