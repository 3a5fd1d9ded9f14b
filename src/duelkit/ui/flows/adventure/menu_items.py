"""Menu items for the things in a run: members, actions, gear and places."""

from dataclasses import replace

from duelkit.campaign.autoplay.routing import foes_ahead, known_foes
from duelkit.campaign.definitions import Encounter, Ending
from duelkit.campaign.matchups import Matchup
from duelkit.campaign.run import Run
from duelkit.campaign.state.character import Character
from duelkit.campaign.systems.gear_comparison import matchup, wearing
from duelkit.campaign.systems.rewards import read_offer
from duelkit.campaign.systems.shops import why_too_dear
from duelkit.engine.definitions.content import Trait, Unit
from duelkit.engine.definitions.scenarios import Member
from duelkit.packs import Pack
from duelkit.packs.assets.pictures import picture_file
from duelkit.support.language import later, tr, trn
from duelkit.ui.flows.battle_items import action_color, action_facts, card_art, price
from duelkit.ui.narration.board import Badge, health_text, trait_badges, unit_badges
from duelkit.ui.shell.screens import Item


def art_of(unit: Unit) -> str:
    return unit.art or unit.id


def picture(pack: Pack, art: str, sign: str) -> str:
    """What is no character never gets a generated picture, but one of the screens' own signs."""
    return art if picture_file(pack.source, art) else f"icon:{sign}"


def own_art(pack: Pack, owner: Encounter | Ending) -> str:
    """Unlike a unit, it has no picture unless one was drawn for it."""
    return owner.art or (owner.id if picture_file(pack.source, owner.id) else "")


def thing_art(pack: Pack, thing: str) -> str:
    if thing in pack.world.cards:
        return card_art(pack, thing) or "icon:card"
    return picture(pack, thing, "relic" if thing in pack.traits else "treasure")


def _stat_facts(pack: Pack, character: Character) -> tuple[tuple[str, str], ...]:
    stats = zip(pack.rules.stats.values(), character.stats.values(), strict=True)
    return tuple((stat.name, f"{value:g}") for stat, value in stats if not stat.hidden)


def _gifts(pack: Pack, character: Character) -> str:
    traits = (pack.traits[name] for name in (*character.unit.traits, *character.traits))
    return " ".join(f"{trait.name}: {trait.description}" for trait in traits if trait.description)


def unit_item(pack: Pack, unit: str, value: object, level: int | None = None) -> Item:
    sample = Character(pack.world, unit, level)
    moves = ", ".join(action.name for action in sample.actions)
    detail, facts = tuple(filter(None, (sample.unit.description, moves))), _stat_facts(pack, sample)
    return Item(
        sample.name,
        value,
        detail=detail,
        art=art_of(sample.unit),
        badges=unit_badges(pack, unit),
        facts=facts,
        aside=_gifts(pack, sample),
    )


def _kit(member: Character) -> str:
    """Its actions with the uses left, unless its gear is what sets it apart."""
    left = {action.id: action.uses - member.spent.get(action.id, 0) for action in member.actions if action.uses}
    actions = [f"{a.name} {max(0, left[a.id])}/{a.uses}" if a.id in left else a.name for a in member.actions]
    return ", ".join([*(piece.name for piece in member.gear), *(() if len(member.gear) > 1 else actions)])


def member_item(pack: Pack, member: Character, value: object) -> Item:
    progress = tr("Level {level}.", level=member.level) if member.level > 1 or pack.look.show_levels else ""
    if needed := pack.world.experience_for(member.level + 1):
        progress = tr(
            "Level {level}, {left} experience to the next.", level=member.level, left=needed - member.experience
        )
    meters = [Badge(f"{pack.rules.pools[name].name} {now:g}/{full:g}") for name, (now, full) in member.meters.items()]
    traits = trait_badges(pack, {name: member.stacks.get(name, 1) for name in member.traits})
    return Item(
        label=member.name,
        value=value,
        note=health_text(member.hp, member.max_hp),
        detail=tuple(filter(None, (progress, _kit(member)))),
        art=member.art,
        gauge=member.hp / member.max_hp,
        badges=(*unit_badges(pack, member.unit.id), *meters, *traits),
        facts=_stat_facts(pack, member),
        aside=_gifts(pack, member),
    )


def action_item(pack: Pack, name: str, value: object) -> Item:
    action = pack.actions[name]
    is_a_number = isinstance(action.accuracy, int | float)
    accuracy = [tr("{chance} to hit", chance=f"{action.accuracy:g}%")] if is_a_number else []
    detail = tuple(filter(None, (" · ".join([*action_facts(pack, action), *accuracy]), action.description)))
    uses = trn("{count} use", "{count} uses", action.uses) if action.uses else ""
    return Item(action.name, value, uses, detail, color=action_color(pack, action))


def thing_item(pack: Pack, thing: str, value: object, note: str = "") -> Item:
    world = pack.world
    found = world.gear.get(thing) or world.relics.get(thing) or pack.actions.get(thing) or pack.rules.pools.get(thing)
    definition = found or pack.traits[thing]
    cost = price(pack, world.cards[thing]) if thing in world.cards else ""
    detail = tuple(filter(None, (definition.description, cost if note else "")))
    return Item(definition.name, value, note or cost, detail, art=thing_art(pack, thing))


def yardstick(run: Run) -> Member | None:
    """The foe to measure gear against: the one in the battle, or else the next on the road."""
    return run.battle.roster.scenario.sides[1].team[0] if run.battle else next(iter(foes_ahead(run)), None)


def _odds(odds: Matchup) -> tuple[str, str, str]:
    return f"{odds.ours.hit_chance:.0%}", f"{odds.ours.damage:.3g}", f"{odds.theirs.hit_chance:.0%}"


def gear_item(pack: Pack, run: Run, member: Character, piece: Trait, value: object) -> Item:
    """With what it would change, against the next foe."""
    item = thing_item(pack, piece.id, value)
    if (foe := yardstick(run)) is None:
        return item
    now, then = _odds(matchup(member, foe)), _odds(matchup(member, foe, wearing(member, piece)))
    if now == then and piece.triggers:  # what it does shows in no trial
        return item
    labels = (tr("Chance to hit"), tr("Damage"), tr("Chance to be hit"))
    facts = tuple(
        (label, new if new == old else f"{old} > {new}") for label, old, new in zip(labels, now, then, strict=True)
    )
    against = tr("Against {foe}:", foe=foe.name or pack.units[foe.unit or ""].name)
    return replace(item, detail=(*item.detail, against), facts=facts)


def place_item(pack: Pack, run: Run, name: str, value: object) -> Item:
    place, money = run.world.encounters[name], run.world.campaign.currency or ""
    is_clear = place.once and name in run.story.done
    foes = [] if is_clear else known_foes(run, name)
    units = [pack.units[foe.unit or ""] for foe in foes]
    is_plain = not (place.team or place.scene or place.icon) and place.shown_as == "event"
    item = Item(
        place.name,
        value,
        run.world.counted(money, place.price) if place.price else "",
        (tr("Cleared.") if is_clear and place.team else place.description,),
        why_too_dear(run, place.price) if place.price else "",
        art=own_art(pack, place) or f"icon:{'road' if is_plain or is_clear else place.shown_as}",
        backdrop=place.backdrop,
    )
    if not foes:
        return item
    level = max(
        foe.level or unit.level or pack.rules.ruleset.default_level for foe, unit in zip(foes, units, strict=True)
    )
    is_secret = "bench" in (*pack.rules.ruleset.secrets, *run.world.campaign.secrets)
    shown = (is_secret and (place.slots or run.world.campaign.slots)) or len(units)
    badges: tuple[Badge, ...] = tuple(
        dict.fromkeys(badge for unit in units[:shown] for badge in unit_badges(pack, unit.id))
    )
    detail = [place.description or units[0].description]
    if len(foes) == len(run.party.team) == 1 and run.world.gear:
        ours, damage, theirs = _odds(matchup(run.party.team[0], foes[0]))
        line = later("You hit {ours} of the time, for {damage}. It hits you {theirs} of the time.")
        detail.append(tr(line, ours=ours, damage=damage, theirs=theirs))
    else:
        detail.append(", ".join(unit.name for unit in units[:shown]) + (", ?" if len(units) > shown else ""))
    note = item.note or (tr("Level {level}", level=level) if pack.look.show_levels else "")
    return replace(item, note=note, detail=tuple(detail), art=place.art or art_of(units[0]), badges=badges)


def offer_item(pack: Pack, run: Run, offer: str, value: object) -> Item:
    reward, drawn = read_offer(run, offer)
    art = reward.art or picture(pack, reward.id, "rest" if reward.rest else "treasure")
    if reward.recruit:
        unit = unit_item(pack, drawn, value, run.level)
        return replace(
            unit, label=f"{reward.name} {unit.label}", detail=(reward.description, *unit.detail[1:]), facts=()
        )
    if reward.teach:
        lesson = action_item(pack, drawn, value)
        return replace(lesson, note="", detail=(*lesson.detail, reward.description), art=art, color="")
    if reward.give:
        return thing_item(pack, drawn, value)
    things = ", ".join(f"{count} x {run.world.name_of(thing)}" for thing, count in reward.items.items())
    return Item(reward.name, value, detail=tuple(filter(None, (reward.description, things))), art=art)
