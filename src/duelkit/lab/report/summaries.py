"""Turns the tally of many battles or playthroughs into the plain data that `--json` prints."""

from collections import Counter
from collections.abc import Sequence

from duelkit.campaign.autoplay.ledger import GOODS
from duelkit.lab.measures.outcomes import (
    FIRST_SIDE,
    SECOND_SIDE,
    CampaignCount,
    FightTotals,
    GameCount,
    Notable,
    NotableBattle,
    draw_count,
    fight_totals,
    first_mover_wins,
    total_rounds,
    win_rate,
)
from duelkit.lab.measures.statistics import mean, quantile, share, wilson_interval
from duelkit.lab.measures.tally import MILLI, Tally
from duelkit.lab.measures.totals import ActionTotals, UnitTotals, action_totals, owner_of, trait_totals, unit_totals
from duelkit.lab.report.schema import (
    Accuracy,
    ActionSummary,
    BattleSummary,
    CampaignSummary,
    EncounterSummary,
    LedgerEntry,
    NotableSeed,
    Outcomes,
    StatusSummary,
    UnitSummary,
)
from duelkit.lab.running.jobs import BattleJob, CampaignJob
from duelkit.packs import Pack


def summarise_outcomes(tally: Tally) -> Outcomes:
    """Who won some games, and how long their battles took."""
    lengths = tally.breakdown(GameCount.LENGTH)
    return {
        "games": tally.games,
        "wins": [tally[GameCount.WINNER, FIRST_SIDE], tally[GameCount.WINNER, SECOND_SIDE]],
        "draws": draw_count(tally),
        "win_rate": win_rate(tally),
        "rounds": {
            "mean": round(mean(lengths)["value"], 3),
            "min": min(lengths, default=0),
            "p10": quantile(lengths, 0.1),
            "median": quantile(lengths, 0.5),
            "p90": quantile(lengths, 0.9),
            "max": max(lengths, default=0),
            "histogram": [[rounds, battles] for rounds, battles in lengths.items()],
        },
    }


def summarise_battles(job: BattleJob, tally: Tally) -> BattleSummary:
    """All that is reported of a scenario's battles. Units, actions and statuses are empty without a census."""
    pack = job.pack
    scenario = job.scenario
    has_first_mover = scenario.has_first_mover(pack.rules.book)
    return {
        "scenario": scenario.id,
        "arguments": job.setup.cli_arguments,
        "sides": [side.name or f"Side {number}" for number, side in enumerate(scenario.sides, start=1)],
        "agents": list(job.agents),
        **summarise_outcomes(tally),
        "first_mover_win_rate": first_mover_wins(tally).estimate() if has_first_mover else None,
        "endings": tally.breakdown(GameCount.END_REASON),
        "units": _summarise_units(pack, tally),
        "actions": _summarise_actions(pack, tally),
        "statuses": _summarise_statuses(pack, tally),
        "seeds": {record.value: _notable_seed(tally, record) for record in Notable},
    }


def _damage_by_side(all_totals: Sequence[UnitTotals | ActionTotals]) -> Counter[int]:
    damage: Counter[int] = Counter()
    for totals in all_totals:
        damage[totals.side] += totals.damage
    return damage


def _summarise_accuracy(actions: Sequence[ActionTotals]) -> Accuracy:
    """The misses and critical hits of these actions, taken together."""
    misses = sum(action.misses for action in actions)
    criticals = sum(action.criticals for action in actions)
    return {
        "misses": misses,
        "miss_rate": share(misses, sum(action.checks for action in actions)),
        "criticals": criticals,
        "critical_rate": share(criticals, sum(action.hits for action in actions)),
    }


def _summarise_units(pack: Pack, tally: Tally) -> list[UnitSummary]:
    """What each unit did, in order of side and id."""
    units = unit_totals(tally)
    actions = action_totals(tally)
    side_damage = _damage_by_side(units)
    summaries: list[UnitSummary] = []
    for totals in units:
        own_actions = [action for action in actions if action.side == totals.side and action.unit == totals.unit]
        summaries.append(
            {
                "side": totals.side,
                "id": totals.unit,
                "name": pack.units[totals.unit].name,
                "battles": totals.battles,
                "win_rate": wilson_interval(totals.wins, totals.battles),
                "turns": totals.turns,
                "faints": totals.faints,
                "damage": totals.damage / MILLI,
                "damage_taken": totals.damage_taken / MILLI,
                "damage_share": share(totals.damage, side_damage[totals.side]),
                **_summarise_accuracy(own_actions),
            }
        )
    return summaries


def _summarise_actions(pack: Pack, tally: Tally) -> list[ActionSummary]:
    """What each unit did with each of its actions, in order of side, unit and id."""
    actions = action_totals(tally)
    side_damage = _damage_by_side(actions)
    return [
        {
            "side": totals.side,
            "unit": totals.unit,
            "id": totals.action,
            "name": pack.rules.actions[totals.action].definition.name,
            "offered": totals.offered,
            "uses": totals.uses,
            "use_share": share(totals.chosen, owner_of(tally, totals).turns),
            "damage": totals.damage / MILLI,
            "damage_share": share(totals.damage, side_damage[totals.side]),
            "healing": totals.healing / MILLI,
            **_summarise_accuracy([totals]),
        }
        for totals in actions
    ]


def _summarise_statuses(pack: Pack, tally: Tally) -> list[StatusSummary]:
    """What each status did, in order of id."""
    all_rounds = total_rounds(tally)
    return [
        {
            "id": totals.trait,
            "name": pack.traits[totals.trait].name,
            "applied": totals.applied,
            "uptime": min(1, share(totals.rounds, all_rounds)),
            "damage": totals.damage / MILLI,
        }
        for totals in trait_totals(tally)
    ]


def _notable_seed(tally: Tally, record: Notable) -> NotableSeed | None:
    """The battle that holds one of a tally's records, or None if no battle qualified."""
    if record not in tally.records:
        return None
    battle = NotableBattle(*tally.records[record])
    if record is Notable.MOST_SURPRISING:
        return NotableSeed(seed=battle.seed, rounds=battle.rounds, winner=battle.tie_break, deficit=battle.rank / MILLI)
    return NotableSeed(seed=battle.seed, rounds=battle.rounds)


def summarise_campaign(job: CampaignJob, tally: Tally) -> CampaignSummary:
    """All that is reported of a campaign's playthroughs."""
    pack = job.pack
    return {
        "agents": list(job.agents),
        **summarise_outcomes(tally),
        "encounters": _summarise_encounters(pack, tally),
        "story_endings": {ending: tally[CampaignCount.STORY_ENDING, ending] for ending in pack.world.storybook.endings},
        "money": _summarise_money(pack, tally),
    }


def _summarise_encounters(pack: Pack, tally: Tally) -> list[EncounterSummary]:
    """The fights that were reached, in order along the road, followed by those that lie off it."""
    fights = fight_totals(tally)
    summaries = [
        _summarise_encounter(encounter, name, fights[encounter], tally)
        for encounter, name in pack.plugin.fight_names(pack).items()
        if encounter in fights
    ]
    return sorted(summaries, key=lambda summary: (summary["step"] is None, summary["step"]))


def _summarise_encounter(encounter: str, name: str, fight: FightTotals, tally: Tally) -> EncounterSummary:
    return {
        "id": encounter,
        "name": name,
        "step": round(fight.mean_step, 2) or None,
        "fought": fight.fought,
        "won": fight.won,
        "lost": fight.lost,
        "loss_rate": wilson_interval(fight.lost, fight.fought),
        "mean_level": round(fight.mean_level, 2),
        "mean_rounds": round(mean(tally.breakdown(CampaignCount.FIGHT_LENGTH, encounter))["value"], 2),
        "mean_funds": round(mean(tally.breakdown(CampaignCount.FIGHT_FUNDS, encounter))["value"], 2),
    }


def _summarise_money(pack: Pack, tally: Tally) -> list[LedgerEntry]:
    """What a run gains or spends on average, the greatest gain first."""
    entries = [
        LedgerEntry(how=how, id=thing, name=pack.name_of(thing), amount=round(amount / MILLI / tally.games, 2))
        for (how, thing), amount in tally.breakdown(CampaignCount.MONEY).items()
        if how != GOODS  # that is the worth of things gained, and not money
    ]
    return sorted(entries, key=lambda entry: -entry["amount"])
