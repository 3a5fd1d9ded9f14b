"""Flaws that ordinary play shows with no experiment, and which `simulate` therefore reports too.

A rate counts as being over a threshold only if its whole 99.9% interval is, so that chance seldom raises a finding.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from duelkit.lab.audit.findings import campaign_command, make_finding, pack_command
from duelkit.lab.measures.outcomes import (
    FIRST_SIDE,
    CampaignCount,
    FightTotals,
    GameCount,
    draw_count,
    fight_totals,
    first_mover_wins,
)
from duelkit.lab.measures.statistics import Z_99_9, ClusteredProportion, Proportion
from duelkit.lab.measures.tally import Tally
from duelkit.lab.measures.totals import unit_totals
from duelkit.lab.report.schema import Finding, Severity
from duelkit.lab.running.jobs import BattleJob, CampaignJob
from duelkit.packs import Pack

_RARE_SHARE = 0.05
_SURELY_RARE_SHARE = 3 * _RARE_SHARE  # the whole interval must be below this
_SEVERE_STALL_RATE = 0.05
_MINOR_STALL_RATE = 0.01
_MINOR_FIRST_MOVER_WIN_RATE = 0.6
_SEVERE_FIRST_MOVER_WIN_RATE = 0.75
_CARRYING_SHARE = 0.5  # of its battles, in which a unit deals nearly all of the party's damage
_IDLE_SHARE = 0.75  # of its battles, in which it adds almost nothing

# A fight is a spike if its loss rate is this much above that of every earlier one.
_SPIKE_RISE = 0.25
_FINAL_SPIKE_RISE = 0.5  # a boss or a last fight is meant to be hard
_MIN_STEP_GAP = 0.5  # a fight counts as earlier only if it comes at least this much sooner, on average
_IMPASSABLE_LOSS_RATE = 0.9
_SURELY_IMPASSABLE_LOSS_RATE = 0.5  # the whole interval must be above this


class PlayedScenario(NamedTuple):
    """A scenario's job, and the tally of its battles."""

    job: BattleJob
    tally: Tally


def is_rare(proportion: ClusteredProportion) -> bool:
    """Whether something almost never happens, and there were enough battles to be sure of it."""
    seems_rare = proportion.successes < _RARE_SHARE * proportion.trials
    return seems_rare and proportion.estimate(Z_99_9)["high"] < _SURELY_RARE_SHARE


def repeat_command(job: BattleJob, games: int) -> str:
    """The command that plays a job's battles again."""
    options = ["--agents", ",".join(job.agents), "--seed", str(job.seed), "-n", str(max(1, games))]
    return pack_command(job.pack, "simulate", *job.setup.cli_arguments, *options)


def _stall_severity(stalls: Proportion) -> Severity:
    if stalls.is_surely_above(_SEVERE_STALL_RATE):
        return "severe"
    return "minor" if stalls.successes > _MINOR_STALL_RATE * stalls.trials else "note"


def scenario_findings(job: BattleJob, tally: Tally) -> list[Finding]:
    """All the flaws that a scenario's battles show."""
    reproduce = repeat_command(job, tally.games)
    return [
        *_find_stalemates(job, tally),
        *find_unhittable_units(job.pack, tally, where=f"in {job.scenario.name}", command_for=lambda unit: reproduce),
        *find_first_move_advantage(job, tally),
        *_find_uneven_contributions(job, tally),
    ]


def _find_stalemates(job: BattleJob, tally: Tally) -> Iterator[Finding]:
    """Report a scenario in which any battle reached the round cap."""
    stalled = tally[GameCount.END_REASON, "round_cap"]
    if not stalled:
        return
    stalls = Proportion(stalled, tally.games)
    how_many = f"{stalled:,} of {tally.games:,} battles of {job.scenario.name}"
    yield make_finding(
        "stalemate",
        _stall_severity(stalls),
        culprits=[job.scenario.id],
        message=f"{how_many} were stalemates, still going after {job.pack.rules.ruleset.round_cap:,} rounds.",
        effect=stalls.estimate(),
        reproduce=repeat_command(job, tally.games),
    )


def find_unhittable_units(
    pack: Pack, tally: Tally, *, where: str, command_for: Callable[[str], str]
) -> Iterator[Finding]:
    """Report each unit that attacks almost never hurt, on whichever side it fought.

    `where` ends the phrase "Nobody can hit it", and `command_for` gives the command that shows it for a unit.
    """
    hurt: Counter[str] = Counter()
    attacked: Counter[str] = Counter()
    battles: Counter[str] = Counter()
    for totals in unit_totals(tally):
        hurt[totals.unit] += totals.times_hurt
        attacked[totals.unit] += totals.times_attacked
        battles[totals.unit] += totals.battles

    for unit in attacked:
        damaging_attacks = ClusteredProportion(hurt[unit], attacked[unit], battles[unit])
        if is_rare(damaging_attacks):
            name = pack.units[unit].name
            yield make_finding(
                "unhittable",
                "severe",
                culprits=[unit],
                message=f"Nobody can hit {name} {where}: {hurt[unit]:,} of {attacked[unit]:,} attacks did any damage.",
                effect=damaging_attacks.estimate(),
                reproduce=command_for(unit),
            )


def is_first_move_drawn(job: BattleJob) -> bool:
    """Whether chance decides which side goes first in a job's battles."""
    return (job.scenario.first or job.pack.rules.ruleset.first) == "random"


def find_first_move_advantage(job: BattleJob, tally: Tally) -> Iterator[Finding]:
    """Report a scenario that the first mover wins too often.

    Its wins mean something only if the first move is drawn or the sides are the same. Otherwise it may just be the
    stronger side.
    """
    scenario = job.scenario
    player_side, foe_side = scenario.sides
    is_mirrored = player_side.team == foe_side.team and len(set(job.agents)) == 1
    is_fair_test = scenario.has_first_mover(job.pack.rules.book) and (is_first_move_drawn(job) or is_mirrored)
    wins = first_mover_wins(tally)
    if not (is_fair_test and wins.is_surely_above(_MINOR_FIRST_MOVER_WIN_RATE)):
        return
    rate = wins.estimate()
    message = f"Going first decides too much in {scenario.name}: the first mover wins {rate['value']:.0%} of battles."
    yield make_finding(
        "first_move_advantage",
        "severe" if wins.is_surely_above(_SEVERE_FIRST_MOVER_WIN_RATE) else "minor",
        culprits=[scenario.id],
        message=message,
        effect=rate,
        reproduce=repeat_command(job, tally.games),
    )


def _find_uneven_contributions(job: BattleJob, tally: Tally) -> Iterator[Finding]:
    """Report party members who deal nearly all of the damage, or who add nothing.

    These are only notes: a party may be meant to have one striker, and greedy may have no use for a helper.
    """
    party = job.scenario.sides[FIRST_SIDE]
    has_a_bench = party.slot_count < len(party.team)
    has_mixed_agents = len(set(job.agents[: len(party.agents)])) > 1
    if has_a_bench or has_mixed_agents:  # then the members do not have equal chances
        return
    members = [totals for totals in unit_totals(tally) if totals.side == FIRST_SIDE]
    party_damage = sum(member.damage for member in members) or 1
    reproduce = repeat_command(job, tally.games)
    for member in members:
        if not member.turns:
            continue
        name = job.pack.units[member.unit].name
        its_part = f"{member.damage / party_damage:.0%} of the party's damage in {job.scenario.name}"
        carried = Proportion(member.battles_carried, member.battles)
        idle = Proportion(member.battles_idle, member.battles)
        if carried.is_surely_above(_CARRYING_SHARE):
            message = f"{name} carries the party: it deals {its_part}."
            effect = carried.estimate()
            yield make_finding(
                "dominant_unit", "note", culprits=[member.unit], message=message, effect=effect, reproduce=reproduce
            )
        elif idle.is_surely_above(_IDLE_SHARE):
            message = f"{name} adds little as {job.agents[0]} plays it: it deals {its_part}, and helps in no other way."
            effect = idle.estimate()
            yield make_finding(
                "useless_unit", "note", culprits=[member.unit], message=message, effect=effect, reproduce=reproduce
            )


def campaign_findings(job: CampaignJob, tally: Tally) -> list[Finding]:
    """All the flaws that a campaign's playthroughs show."""
    reproduce = campaign_command(job.pack, job.agents[0], tally.games)
    fights = fight_totals(tally)
    findings = list(_find_stalled_fights(job.pack, fights, reproduce))
    if not findings:  # a stalemate is enough to explain why a run never ended
        findings += _find_endless_runs(job.pack, tally, reproduce)
    findings += _find_difficulty_spikes(job.pack, fights, reproduce)
    return findings


def _find_stalled_fights(pack: Pack, fights: dict[str, FightTotals], reproduce: str) -> Iterator[Finding]:
    """Report each of a campaign's fights that ever reached the round cap."""
    names = pack.plugin.fight_names(pack)
    for encounter, fight in fights.items():
        if fight.stalled:
            stalls = Proportion(fight.stalled, fight.fought)
            yield make_finding(
                "stalemate",
                _stall_severity(stalls),
                culprits=[encounter],
                message=f"{fight.stalled:,} of {fight.fought:,} fights with {names[encounter]} were stalemates.",
                effect=stalls.estimate(),
                reproduce=reproduce,
            )


def _find_endless_runs(pack: Pack, tally: Tally, reproduce: str) -> Iterator[Finding]:
    """Report a campaign in which any playthrough never ended, and blame the places where they stuck."""
    endless = Proportion(draw_count(tally), tally.games)
    if not endless.successes:
        return
    stuck_at = tally.breakdown(CampaignCount.STUCK_AT)
    places = [f"{runs:,} at {pack.world.places[place].name} ({place})" for place, runs in stuck_at.items()]
    yield make_finding(
        "endless_campaign",
        _stall_severity(endless),
        subject="campaign",
        culprits=list(stuck_at) or ["campaign"],
        message=f"{endless.successes:,} of {tally.games:,} playthroughs never ended: {', '.join(places)}.",
        effect=endless.estimate(),
        reproduce=reproduce,
    )


def _find_difficulty_spikes(pack: Pack, fights: dict[str, FightTotals], reproduce: str) -> Iterator[Finding]:
    """Report fights along the road that are lost far more often than any before them, or nearly always."""
    names = pack.plugin.fight_names(pack)
    on_road = {encounter: fight for encounter, fight in fights.items() if fight.mean_step}
    for encounter in sorted(on_road, key=lambda encounter: on_road[encounter].mean_step):
        fight = on_road[encounter]
        earlier = [other for other in on_road.values() if other.mean_step < fight.mean_step - _MIN_STEP_GAP]
        worst_earlier = max((other.loss_rate for other in earlier), default=0)
        allowed_rise = _FINAL_SPIKE_RISE if _is_meant_to_be_hard(pack, encounter, on_road) else _SPIKE_RISE
        losses = Proportion(fight.lost, fight.fought)
        is_impassable = _is_impassable(losses)
        if not (is_impassable or losses.is_surely_above(worst_earlier + allowed_rise)):
            continue
        label = "wall" if is_impassable else "difficulty spike"
        context = f"and no fight before it more than {worst_earlier:.0%}" if earlier else "right at the start"
        toll = f"it beats {fight.loss_rate:.0%} of those who reach it"
        yield make_finding(
            "difficulty_spike",
            "severe" if is_impassable else "minor",
            culprits=[encounter],
            message=f"{names[encounter]} is a {label}: {toll}, {context}.",
            effect=losses.estimate(),
            reproduce=reproduce,
        )


def _is_impassable(losses: Proportion) -> bool:
    """Whether a fight is nearly always lost, and was fought often enough for that to mean something."""
    is_nearly_always_lost = losses.successes >= _IMPASSABLE_LOSS_RATE * losses.trials
    return is_nearly_always_lost and losses.is_surely_above(_SURELY_IMPASSABLE_LOSS_RATE)


def _is_meant_to_be_hard(pack: Pack, encounter_id: str, on_road: dict[str, FightTotals]) -> bool:
    """Whether a fight is a boss or the end of the road."""
    place = pack.world.places.get(encounter_id)
    if place is None:  # a plugin's own campaign, of which only the order is known
        return on_road[encounter_id].mean_step == max(fight.mean_step for fight in on_road.values())
    return not place.roads or place.icon == "boss"
