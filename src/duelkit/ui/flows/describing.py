"""Menu items for the things in a run: members, actions, gear and encounters."""

from dataclasses import replace

from duelkit.campaign import road
from duelkit.campaign.appraisal import matchup, wearing
from duelkit.campaign.character import Character
from duelkit.campaign.matchups import Matchup
from duelkit.campaign.run import Run
from duelkit.campaign.spoils import read_offer
from duelkit.engine.definitions.content import Trait, Unit
from duelkit.engine.definitions.scenarios import Member
from duelkit.packs import Pack
from duelkit.ui.flows.battle_items import action_color, action_facts
from duelkit.ui.narration.board import Badge, health_text, trait_badges, unit_badges
from duelkit.ui.shell.screens import Item


def art_of(unit: Unit) -> str:
    return unit.art or unit.id


def unit_item(pack: Pack, unit: str, value: object, level: int | None = None) -> Item:
    sample = Character(pack.world, unit, level)
    stats = pack.rules.stats
    facts = tuple(
        (stats[key].name, f"{n:g}")
        for key, n in zip(stats, sample.stats.values(), strict=True)
        if not stats[key].hidden
    )
    moves = ", ".join(action.name for action in sample.actions)
    detail = tuple(filter(None, (sample.unit.description, moves)))
    return Item(sample.name, value, detail=detail, art=art_of(sample.unit), badges=unit_badges(pack, unit), facts=facts)


def member_item(pack: Pack, member: Character, value: object) -> Item:
    needed = pack.world.experience_for(member.level + 1)
    progress = f"Level {member.level}" + (f", {needed - member.experience} experience to the next." if needed else ".")
    return Item(
        label=member.name,
        value=value,
        note=health_text(member.hp, member.max_hp),
        detail=(progress, ", ".join(thing.name for thing in member.gear or member.actions)),
        art=art_of(member.unit),
        gauge=member.hp / member.max_hp,
        badges=(
            *unit_badges(pack, member.unit.id),
            *trait_badges(pack, {name: member.stacks.get(name, 1) for name in member.traits}),
        ),
    )


def action_item(pack: Pack, name: str, value: object) -> Item:
    action = pack.actions[name]
    accuracy = [f"{action.accuracy:g}% to hit"] if isinstance(action.accuracy, int | float) else []
    detail = tuple(filter(None, (" · ".join([*action_facts(pack, action), *accuracy]), action.description)))
    return Item(
        action.name, value, f"{action.uses} uses" if action.uses else "", detail, color=action_color(pack, action)
    )


def thing_item(pack: Pack, thing: str, value: object, note: str = "") -> Item:
    definition = pack.world.gear.get(thing) or pack.actions.get(thing) or pack.rules.pools[thing]
    return Item(definition.name, value, note, (definition.description,), art=thing)


def yardstick(run: Run) -> Member | None:
    """The foe to measure gear against: the one in the battle, or else the next on the road."""
    if run.battle is not None:
        return run.battle.roster.scenario.sides[1].team[0]
    ahead = next((task.options for task in run.tasks if task.kind in ("path", "onward")), ())
    foes = (foe for name in (*ahead, run.encounter.id) for foe in road.foes(run, run.world.encounters[name]))
    return next((foe for foe in foes if foe.unit), None)


def _odds(odds: Matchup) -> tuple[str, str, str]:
    return f"{odds.ours.hit_chance:.0%}", f"{odds.ours.damage:.3g}", f"{odds.theirs.hit_chance:.0%}"


def gear_item(pack: Pack, run: Run, member: Character, piece: Trait, value: object) -> Item:
    """With what it would change, against the next foe."""
    item = thing_item(pack, piece.id, value)
    if (foe := yardstick(run)) is None:
        return item
    now, then = _odds(matchup(member, foe)), _odds(matchup(member, foe, wearing(member, piece)))
    labels = ("Chance to hit", "Damage", "Chance to be hit")
    facts = tuple(
        (label, new if new == old else f"{old} > {new}") for label, old, new in zip(labels, now, then, strict=True)
    )
    against = f"Against {foe.name or pack.units[foe.unit or ''].name}:"
    return replace(item, detail=(*item.detail, against), facts=facts)


def encounter_item(pack: Pack, run: Run, name: str, value: object) -> Item:
    encounter = run.world.encounters[name]
    foes = [foe for foe in road.foes(run, encounter) if foe.unit]
    units = [pack.units[foe.unit or ""] for foe in foes]
    item = Item(
        encounter.name, value, detail=(encounter.description,), art=encounter.art or "rest", backdrop=encounter.backdrop
    )
    if not foes:
        return item
    level = max(
        foe.level or unit.level or pack.rules.ruleset.default_level for foe, unit in zip(foes, units, strict=True)
    )
    badges: tuple[Badge, ...] = tuple(dict.fromkeys(badge for unit in units for badge in unit_badges(pack, unit.id)))
    detail = [encounter.description or units[0].description]
    if len(foes) == len(run.party.team) == 1 and run.world.gear:
        ours, damage, theirs = _odds(matchup(run.party.team[0], foes[0]))
        detail.append(f"You hit {ours} of the time, for {damage}. It hits you {theirs} of the time.")
    else:
        detail.append(", ".join(unit.name for unit in units))
    note = f"Level {level}" if pack.look.show_levels else ""
    return replace(item, note=note, detail=tuple(detail), art=encounter.art or art_of(units[0]), badges=badges)


def offer_item(pack: Pack, run: Run, offer: str, value: object) -> Item:
    reward, drawn = read_offer(run, offer)
    if reward.recruit:
        unit = unit_item(pack, drawn, value, run.level)
        return replace(
            unit, label=f"{reward.name} {unit.label}", detail=(reward.description, *unit.detail[1:]), facts=()
        )
    if reward.teach:
        lesson = action_item(pack, drawn, value)
        return replace(
            lesson, note="", detail=(*lesson.detail, reward.description), art=reward.art or reward.id, color=""
        )
    things = ", ".join(f"{count} x {run.world.name_of(thing)}" for thing, count in reward.items.items())
    return Item(
        reward.name, value, detail=tuple(filter(None, (reward.description, things))), art=reward.art or reward.id
    )
