"""From tallies to the plain data that `--json` prints."""

from typing import Any

from duelkit.campaign.autoplay.ledger import GOODS
from duelkit.lab.measures.census import MILLI
from duelkit.lab.measures.statistics import mean, quantile, share, wilson
from duelkit.lab.measures.tally import Tally
from duelkit.lab.running.jobs import NO_WINNER, BattleJob, RunJob, total_rounds
from duelkit.packs import Pack

Report = dict[str, Any]


def first_mover(tally: Tally) -> tuple[int, int]:
    """Its wins, and the battles that had a winner."""
    return tally["first mover won"], tally.games - tally["winner", NO_WINNER]


def outcomes(tally: Tally) -> Report:
    lengths = tally.under("length")
    marks = {"p10": 0.1, "median": 0.5, "p90": 0.9}
    return {
        "games": tally.games,
        "wins": [tally["winner", 0], tally["winner", 1]],
        "draws": tally["winner", NO_WINNER],
        "win_rate": wilson(tally["winner", 0], tally.games),
        "rounds": {
            "mean": round(mean(lengths)["value"], 3),
            "min": min(lengths, default=0),
            **{name: quantile(lengths, fraction) for name, fraction in marks.items()},
            "max": max(lengths, default=0),
            "histogram": [[rounds, count] for rounds, count in lengths.items()],
        },
    }


def _units(pack: Pack, tally: Tally) -> list[Report]:
    counts, rows = tally.under("unit"), []
    dealt = [sum(n for (side, _, what), n in counts.items() if (side, what) == (ours, "damage")) for ours in (0, 1)]
    for side, unit in dict.fromkeys(key[:2] for key in counts):
        of = {
            what: tally["unit", side, unit, what] for what in ("battles", "wins", "turns", "faints", "damage", "taken")
        }
        mine = tally.under("action", side, unit)
        total = {
            what: sum(tally["action", side, unit, *key] for key in mine if key[1] == what)
            for what in ("checks", "misses", "blows", "criticals")
        }
        rows.append(
            {
                "side": side,
                "id": unit,
                "name": pack.units[unit].name,
                "battles": of["battles"],
                "win_rate": wilson(of["wins"], of["battles"]),
                "turns": of["turns"],
                "faints": of["faints"],
                "damage": of["damage"] / MILLI,
                "damage_taken": of["taken"] / MILLI,
                "damage_share": share(of["damage"], dealt[side]),
                **_accuracy(total),
            }
        )
    return rows


def _accuracy(counts: dict[str, int]) -> Report:
    return {
        "misses": counts["misses"],
        "miss_rate": share(counts["misses"], counts["checks"]),
        "criticals": counts["criticals"],
        "critical_rate": share(counts["criticals"], counts["blows"]),
    }


def _actions(pack: Pack, tally: Tally) -> list[Report]:
    counts, rows = tally.under("action"), []
    dealt = [sum(n for key, n in counts.items() if (key[0], key[3]) == (side, "damage")) for side in (0, 1)]
    kinds = ("offered", "chosen", "uses", "damage", "healing", "checks", "misses", "blows", "criticals")
    for side, unit, action in dict.fromkeys(key[:3] for key in counts):
        of = {what: tally["action", side, unit, action, what] for what in kinds}
        rows.append(
            {
                "side": side,
                "unit": unit,
                "id": action,
                "name": pack.rules.actions[action].definition.name,
                "offered": of["offered"],
                "uses": of["uses"],
                "use_share": share(of["chosen"], tally["unit", side, unit, "turns"]),
                "damage": of["damage"] / MILLI,
                "damage_share": share(of["damage"], dealt[side]),
                "healing": of["healing"] / MILLI,
                **_accuracy(of),
            }
        )
    return rows


def _statuses(pack: Pack, tally: Tally) -> list[Report]:
    rounds = total_rounds(tally)
    return [
        {
            "id": trait,
            "name": pack.traits[trait].name,
            "applied": tally["trait", trait, "applied"],
            "uptime": min(1, share(tally["trait", trait, "rounds"], rounds)),
            "damage": tally["trait", trait, "damage"] / MILLI,
        }
        for trait in dict.fromkeys(key[0] for key in tally.under("trait"))
    ]


def _seeds(tally: Tally) -> Report:
    seeds: Report = dict.fromkeys(("shortest", "longest", "most_surprising"))
    for name, (first, second, _, seed, rounds) in tally.records.items():
        comeback = {"winner": second, "deficit": first / MILLI} if name == "most_surprising" else {}
        seeds[name] = {"seed": seed, "rounds": rounds, **comeback}
    return seeds


def battles(job: BattleJob, tally: Tally) -> Report:
    pack, setup = job.pack, job.scenario
    first = wilson(*first_mover(tally)) if setup.has_first_mover(pack.rules.book) else None
    return {
        "scenario": setup.id,
        "arguments": job.venue.words,
        "sides": [side.name or f"Side {index + 1}" for index, side in enumerate(setup.sides)],
        "agents": list(job.agents),
        **outcomes(tally),
        "first_mover_win_rate": first,
        "endings": tally.under("reason"),
        "units": _units(pack, tally),
        "actions": _actions(pack, tally),
        "statuses": _statuses(pack, tally),
        "seeds": _seeds(tally),
    }


def _money(pack: Pack, tally: Tally) -> list[Report]:
    """What a run gains or spends on average, the greatest gain first."""
    rows = [
        {"how": how, "id": what, "name": pack.name_of(what), "amount": round(amount / MILLI / tally.games, 2)}
        for (how, what), amount in tally.under("money").items()
        if how != GOODS
    ]
    return sorted(rows, key=lambda row: -row["amount"])


def playthroughs(job: RunJob, tally: Tally) -> Report:
    rows = [
        {
            "id": stop,
            "name": name,
            "step": round(tally["step", stop] / fought, 2) or None,
            "fought": fought,
            "won": tally["won", stop],
            "lost": tally["lost", stop],
            "loss_rate": wilson(tally["lost", stop], fought),
            "mean_level": round(tally["level", stop] / fought, 2),
            "mean_rounds": round(mean(tally.under("rounds", stop))["value"], 2),
            "mean_funds": round(mean(tally.under("funds", stop))["value"], 2),
        }
        for stop, name in job.pack.plugin.stops(job.pack).items()
        if (fought := tally["fought", stop])
    ]
    rows.sort(key=lambda row: (row["step"] is None, row["step"]))
    endings = {name: tally["story ending", name] for name in job.pack.world.story.endings}
    found = {"encounters": rows, "story_endings": endings, "money": _money(job.pack, tally)}
    return {"agents": list(job.agents), **outcomes(tally), **found}
