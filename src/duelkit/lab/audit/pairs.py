"""Team-mates that are fair apart and unbeatable together."""

from itertools import combinations

from duelkit.agents.orders import NEW, Order
from duelkit.engine.base.dice import Dice
from duelkit.engine.definitions.scenarios import Scenario
from duelkit.lab.audit import strategies
from duelkit.lab.audit.exploits import HEAT, SURELY, race
from duelkit.lab.audit.findings import finding, names
from duelkit.lab.audit.strategies import Strategy, agent_for
from duelkit.lab.audit.survey import AuditConfig, Ground, is_even, scout, stand_ins
from duelkit.lab.audit.trials import FRESH, Arena, Trial, afford, sample
from duelkit.lab.running.experiments import Experiment, together
from duelkit.packs.battle_setups import BattleSetup

ALLOWANCE = 6_000
TO_CONFIRM = 400
MOST_PAIRS, MOST_FOES, MOST_SUSPECTS = 120, 6, 3
FEWEST, MOST = 8, 48  # battles for a pair
SUSPECT, TOGETHER, APART = 0.8, 0.87, 0.7  # win rates
Pair = tuple[str, str]


def _arena(brief: AuditConfig, setup: Scenario, pool: list[str], pairs: list[Pair]) -> Arena:
    """Fixed foes who are peers take turns with the others, as the pair may be among them."""
    venues, theirs = [], setup.sides[1].team
    for pair in pairs:
        others = [unit for unit in pool[:50] if unit not in pair]
        rivals = (
            list(combinations(others, 2))[:MOST_FOES] if theirs[0].unit and is_even(brief.pack, setup, pool) else []
        )
        venues += [BattleSetup(setup.id, pair, foes) for foes in rivals] or [BattleSetup(setup.id, pair)]
    return Arena.at(brief.pack, f"{setup.name} with {names(brief.pack, pairs[0])}", *venues, rival=brief.rival)


def _teamwork(brief: AuditConfig, pair: Pair, pool: list[str]) -> list[Strategy]:
    """With what sets the two apart from their peers: each alone, and one after the other."""
    pack = brief.pack
    common = set.intersection(*(set(pack.units[unit].actions) for unit in pool))
    own = [name for unit in pair for name in pack.units[unit].actions if name not in common]
    subtle = [name for name in dict.fromkeys(own) if not pack.rules.actions[name].is_plain]
    alone: list[Strategy] = [(Order(name, when),) for when in (NEW, "") for name in subtle]
    return [*alone, *((Order(a, NEW), Order(b, when)) for when in ("", NEW) for a in subtle for b in subtle if a != b)]


def _best_play(
    brief: AuditConfig, ground: Ground, field: list[Strategy], games: int
) -> Experiment[tuple[Strategy, float]]:
    best = next(iter((yield from race(ground, field, HEAT)))) if field else ()
    plays = list(dict.fromkeys([(), best]))
    trials = (Trial(ground.arena, agent_for(ground.player, play), seed=2) for play in plays)
    results = yield from together(sample(trial, games) for trial in trials)
    play, result = max(zip(plays, results, strict=True), key=lambda entry: entry[1].score - len(entry[0]) / 10)
    pair, orders = ground.arena.venue.team, agent_for(ground.player, play)
    row = {"units": list(pair), "names": [brief.pack.name_of(unit) for unit in pair], "agent": orders}
    brief.dossier.pairs += [{**row, "games": result.games, "win_rate": result.win_rate}] if result.games else []
    return play, result.score if result.wins >= SUSPECT else 0


def _confirm(brief: AuditConfig, setup: Scenario, pool: list[str], ground: Ground, play: Strategy) -> Experiment[None]:
    first, second = ground.arena.venue.team
    agent, games = agent_for(ground.player, play), afford(TO_CONFIRM, ground.cost(), 40, 160)
    others = Dice(0).shuffled("others", [unit for unit in pool if unit not in (first, second)])[:MOST_FOES]
    apart = [_arena(brief, setup, pool, [(unit, other) for other in others]) for unit in (first, second)]
    both, *alone = yield from together(
        sample(Trial(arena, agent, seed=FRESH), games) for arena in (ground.arena, *apart)
    )
    if both.wins >= TOGETHER and both.win_rate["low"] >= SURELY and max(one.wins for one in alone) <= APART:
        words = strategies.in_words(brief.pack, play) if play else ""
        message = (
            f"{names(brief.pack, (first, second))} are too strong together: they win {both.wins:.0%} of battles in "
            f"{setup.name}, and {alone[0].wins:.0%} and {alone[1].wins:.0%} with other partners. {words}"
        )
        culprits, arena = [first, second, *(order.thing for order in play)], ground.arena
        more = {"strategy": words, "watch": arena.watch(agent, 0)}
        watch = arena.simulate(agent, games=games)
        brief.dossier.findings.append(
            finding("dominant_pair", "severe", culprits, message.strip(), both.win_rate, watch, **more)
        )


def _among(brief: AuditConfig, setup: Scenario, pool: list[str], allowance: float) -> Experiment[None]:
    first = yield from scout(_arena(brief, setup, pool, [(pool[0], pool[1])]), brief.player)
    count, dice = len(pool) * (len(pool) - 1) // 2, Dice(0)
    room = min(MOST_PAIRS, int(allowance / 2 / (FEWEST * first.cost())))
    pairs = list(combinations(pool if count <= room else dice.shuffled("pool", pool)[:60], 2))
    pairs = pairs if count <= room else dice.shuffled("pairs", pairs)[:room]
    if count > room:
        brief.dossier.not_tested.append(
            f"{count - len(pairs):,} of the {count:,} pairs in {setup.name} were not tried."
        )
    each = allowance / 2 / max(1, len(pairs))
    games, orders = afford(each, 2 * first.cost(), FEWEST, MOST), int(each / (HEAT * first.cost()))
    grounds = [Ground(_arena(brief, setup, pool, [pair]), brief.player, first.usual, ()) for pair in pairs]
    fields = (_teamwork(brief, pair, pool)[: max(0, orders - 1)] for pair in pairs)
    plays = yield from together(_best_play(brief, g, field, games) for g, field in zip(grounds, fields, strict=True))
    suspects = sorted((entry for entry in zip(grounds, plays, strict=True) if entry[1][1]), key=lambda e: -e[1][1])
    yield from together(_confirm(brief, setup, pool, ground, play) for ground, (play, _) in suspects[:MOST_SUSPECTS])


def try_pairs(brief: AuditConfig) -> Experiment[None]:
    """In the smallest team that each set of peers plays in; those who share the field come first."""
    teams: dict[tuple[str, ...], Scenario] = {}
    setups = [setup for setup in brief.pack.scenarios.values() if len(setup.sides[0].team) > 1]
    for setup in sorted(setups, key=lambda setup: (setup.sides[0].slot_count == 1, len(setup.sides[0].team))):
        if len(pool := stand_ins(brief.pack, setup)) > 2:
            teams.setdefault(tuple(pool), setup)
    allowance = brief.allowance(ALLOWANCE) / max(1, len(teams))
    yield from together(_among(brief, setup, list(pool), allowance) for pool, setup in teams.items())
