"""Builds the battle for a place's fight from the party, the foes and the difficulty."""

from duelkit.agents import HUMAN
from duelkit.campaign.definitions import Endless, Tier
from duelkit.campaign.places import Fight
from duelkit.campaign.state.character import Character
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.state.seeds import SeedUse
from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.base.numbers import clamp
from duelkit.engine.definitions.scenarios import Member, Scenario, Side
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.support.language import tr

_PARTNER_SEAT = 1


def create_battle(run: RunState, fight: Fight) -> Battle:
    """Start the battle of the current place."""
    rules = run.world.rules
    scenario = _scenario(run, fight)
    if scenario.is_random:
        scenario = scenario.with_units_drawn(rules.book, run.dice)
    seed = derive_seed(run.seed, SeedUse.BATTLE, run.stops)
    return Battle.start(Roster(rules, scenario), seed, run.events)


def fighting_members(run: RunState) -> list[Character]:
    """Return the members who take part in a battle, in order. Where the party lines up, the rest sit it out."""
    campaign = run.world.campaign
    members = run.party.fighting_order()
    return members[: campaign.slots] if campaign.line_up else members


def foes_at(run: RunState, place_id: str) -> list[Member]:
    """Return a place's foes as they would be met now.

    A random foe has no unit yet, unless the party is lining up against it and so has to see it.
    """
    fight = run.world.places[place_id].fight
    if fight is None:
        return []
    foes = [_scaled_foe(run, fight, foe) for foe in fight.team]
    is_lining_up = run.world.campaign.line_up and place_id == run.place_id
    if is_lining_up and not all(foe.unit for foe in foes):
        return _draw_random_foes(run, foes)
    return foes


def _scaled_foe(run: RunState, fight: Fight, foe: Member) -> Member:
    """Return a foe with its level worked out, and with any bonuses of endless play."""
    endless = run.endless_rules
    level_source = foe.level or fight.level
    if endless and endless.level:
        level_source = endless.level
    level = None
    if level_source is not None:
        level = int(clamp(run.evaluate_amount(level_source), 1, run.world.rules.ruleset.max_level))
    stats = _stats_with_bonuses(run, foe, endless) if endless else dict(foe.stats)
    return foe.replace(level=level, stats=stats)


def _stats_with_bonuses(run: RunState, foe: Member, endless: Endless) -> dict[str, float]:
    """Return a foe's overrides of its base stats. A random foe has no base stats yet, so it gets no bonus."""
    rules = run.world.rules
    stats = dict(foe.stats)
    if foe.unit:
        for stat, bonus in endless.bonus.items():
            base = rules.book.units[foe.unit].stats.get(stat, rules.stats[stat].default)
            stats[stat] = stats.get(stat, base) + run.evaluate_amount(bonus)
    return stats


def _draw_random_foes(run: RunState, foes: list[Member]) -> list[Member]:
    """Give each random foe a unit. The dice are seeded afresh, so every call at one stop draws the same units."""
    dice = Dice(derive_seed(run.seed, SeedUse.RANDOM_FOES, run.stops))
    one_sided = Scenario.model_construct(id="", sides=(Side(team=tuple(foes)),))
    return list(one_sided.with_units_drawn(run.world.rules.book, dice).sides[0].team)


def _scenario(run: RunState, fight: Fight) -> Scenario:
    """Return the scenario of the party against a fight's foes, at the run's difficulty."""
    campaign = run.world.campaign
    tier = _current_tier(run)
    party_side = _party_side(run)
    if tier:
        party_side = party_side.replace(traits=(*party_side.traits, *tier.party))
    return Scenario(
        id=run.place.id,
        sides=(party_side, _foe_side(run, fight, tier)),
        first=campaign.first,
        turn_order=fight.turn_order,
        field=fight.field_traits,
        story=run.story_for_battle(),
        secrets=campaign.secrets,
        passives=campaign.passives,
        backdrop=run.story.backdrop or run.place.backdrop,
    )


def _current_tier(run: RunState) -> Tier | None:
    """Return the run's difficulty, if the pack has any. A save from a tier that has since gone gets the hardest."""
    tiers = list(run.world.storybook.tiers.values())
    if not tiers:
        return None
    return tiers[min(run.story.tier, len(tiers) - 1)]


def _party_side(run: RunState) -> Side:
    """Return the party as a side of a battle. If it has a partner, that seat plays its second member."""
    campaign = run.world.campaign
    side = run.party.as_side()
    if not (campaign.line_up or campaign.vital_leader or campaign.partner):
        return side
    leader, *others = side.team[: len(fighting_members(run))]
    if campaign.partner and others:
        name = tr("{name} and {partner}", name=side.name, partner=campaign.partner.name)
        partner_agent = HUMAN if run.story.co_op else campaign.partner.agent
        side = side.replace(name=name, agents=(HUMAN, partner_agent))
        others[0] = others[0].replace(seat=_PARTNER_SEAT)
    return side.replace(team=(leader.replace(vital=campaign.vital_leader), *others))


def _foe_side(run: RunState, fight: Fight, tier: Tier | None) -> Side:
    """Return a fight's foes as a side of a battle, with any traits that the difficulty gives them."""
    tier_traits = tier.foes if tier else ()
    return Side(
        name=fight.side_name,
        art=fight.side_art,
        agents=(_foe_agent(run, fight, tier),),
        team=tuple(foes_at(run, run.place.id)),
        slots=fight.slots,
        pools=dict(fight.pools),
        deck=fight.deck,
        traits=(*fight.side_traits, *tier_traits),
        telegraph=fight.telegraph,
    )


def _foe_agent(run: RunState, fight: Fight, tier: Tier | None) -> str:
    """Return the name of the foes' agent: the fight's own, or else the difficulty's, or else the campaign's."""
    if fight.agent is not None:
        return fight.agent
    if tier and tier.agent:
        return tier.agent
    return run.world.campaign.agent
