"""Battles that drag on, and the action or trait without which they end."""

from dataclasses import replace

from duelkit.lab.audit.findings import finding, names
from duelkit.lab.audit.observed import by_subject
from duelkit.lab.audit.strategies import agent_for
from duelkit.lab.audit.survey import AuditConfig, scout
from duelkit.lab.audit.trials import FRESH, Arena, Sample, Trial, afford, sample
from duelkit.lab.report.summaries import Report
from duelkit.lab.running.experiments import Experiment, together
from duelkit.packs.battle_setups import BattleSetup

TO_CONFIRM = 400
DRAGGING = 50  # rounds, which one battle in ten passes
SHORTER = 3  # times, without the culprit
MOST_SUSPECTS, MOST_PLACES = 3, 3


def _without_passives(arena: Arena) -> Arena:
    return replace(arena, setups=tuple(setup.replace(passives=False) for setup in arena.setups))


def _is_cured(usual: Sample, result: Sample) -> bool:
    if not result.games:
        return False
    stalled, still = usual.each("stalled"), result.each("stalled")
    return SHORTER * result.each("rounds") <= usual.each("rounds") or (stalled >= 0.1 and still <= stalled / 5)


def _explain(brief: AuditConfig, venue: BattleSetup, known: Report | None) -> Experiment[None]:
    pack, arena = brief.pack, Arena.at(brief.pack, "", venue, rival=brief.rival)
    ground = yield from scout(arena, brief.player)
    games, foe = afford(TO_CONFIRM, ground.cost(), 16, 80), arena.seats(arena.setups[0], brief.player)[-1]
    usual = yield from sample(Trial(arena, brief.player, seed=FRESH, census=True), games)
    counts = by_subject([usual.tally], "action")
    used = [name for name, what in counts if what == "uses" and name in pack.actions]
    used.sort(key=lambda name: (-counts[name, "healing"], pack.rules.actions[name].is_attack, -counts[name, "uses"]))
    tests = [
        ([name], Trial(arena, agent_for(brief.player, (), name), agent_for(foe, (), name), FRESH))
        for name in used[:MOST_SUSPECTS]
    ]
    if traits := [trait for side in (0, 1) for unit in usual.units(side) for trait in pack.units[unit].traits]:
        tests.append((traits, Trial(_without_passives(arena), brief.player, seed=FRESH)))
    results = yield from together(sample(trial, games) for _, trial in tests)
    cures = [(things, result) for (things, _), result in zip(tests, results, strict=True) if _is_cured(usual, result)]
    if not cures:
        return
    things, result = min(cures, key=lambda cure: cure[1].each("rounds"))
    cause = f"{names(pack, things)} is why: without it, a battle takes {result.each('rounds'):.0f} rounds."
    if known:
        known |= {"culprits": list(dict.fromkeys(things)), "message": f"{known['message']} {cause}"}
        return
    message = f"{arena.setups[0].name} drags on, for {usual.each('rounds'):.0f} rounds on average. {cause}"
    watch = arena.simulate(brief.player, games=games)
    brief.dossier.findings.append(
        finding("stalemate", "minor", things, message, usual.length, watch, subject=venue.name)
    )


def explain_stalls(brief: AuditConfig, studies: list[Report]) -> Experiment[None]:
    """`studies` are the scenarios' own results."""
    stalls = {found["subject"]: found for found in brief.dossier.findings if found["kind"] == "stalemate"}
    reached = {*brief.pack.scenarios, *(fight.id for fight in brief.fights)}
    slow = [study["scenario"] for study in studies if study["rounds"]["p90"] > DRAGGING]
    places = [name for name in dict.fromkeys([*stalls, *slow]) if name in reached][:MOST_PLACES]
    yield from together(_explain(brief, BattleSetup(name), stalls.get(name)) for name in places)
