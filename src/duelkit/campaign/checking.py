"""Finds the mistakes in a campaign's tables, and compiles their formulas."""

from collections.abc import Collection, Iterable, Mapping

from duelkit.agents import built_in_fault
from duelkit.campaign.definitions import Encounter, Loot, Reward, Storybook
from duelkit.campaign.story.scope import LEVEL_SCOPE, TAKEN
from duelkit.engine.base.formulas import Compiled, Scope
from duelkit.engine.compiler.checker import Checker, KeyPart
from duelkit.engine.definitions.content import Unit
from duelkit.engine.definitions.scenarios import check_members


class CampaignCheck:
    def __init__(self, story: Storybook, check: Checker, scope: Scope) -> None:
        self.story, self.check, self.scope = story, check, scope
        self.formulas: dict[str, Compiled] = {}
        maps = [place for place in story.encounters.values() if place.floors]
        self.map_labels = {label for place in maps for label in (place.id, *place.tags)}

    def everything(self) -> dict[str, Compiled]:
        """Gives the formulas, by their text."""
        check, book = self.check, self.check.book
        with check.at("campaign"):
            self.campaign()
        for name, place in self.story.encounters.items():
            with check.at("encounters", name):
                self.fight(place)
                self.shop(place)
                self.ways(place)
        for name, reward in self.story.rewards.items():
            with check.at("rewards", name):
                self.reward(reward)
        for name, tier in self.story.tiers.items():
            check.place_traits(tier.foes, "tiers", name, "foes")
            check.place_traits(tier.party, "tiers", name, "party")
            if tier.agent and (fault := built_in_fault(tier.agent)):
                check.report(fault, "tiers", name, "agent")
        for name in book.variables:
            self.unless(name not in TAKEN and name not in check.pools, "this name is taken", "variables", name)
        for name, unit in book.units.items():
            if unit.perks or unit.evolves:
                with check.at("units", name):
                    self.growth(unit)
        for name, action in book.actions.items():
            if action.upgrade:
                check.deck({action.upgrade: 1}, "actions", name, "upgrade")
        check.place_traits([name for name, trait in book.traits.items() if trait.relic], "traits")
        return self.formulas

    def unless(self, is_sound: object, message: str, *keys: KeyPart) -> None:
        if not is_sound:
            self.check.report(message, *keys)

    def formula(self, source: float | str | None, *keys: KeyPart) -> None:
        if isinstance(source, str):
            self.formulas[source] = self.check.compiled(self.scope, source, *keys)

    def things(self, things: Iterable[str], *keys: str) -> None:
        for name in things:
            self.check.known("item or gear", name, *keys, name)

    def loot(self, loot: Iterable[Loot], *keys: str) -> None:
        for index, drop in enumerate(loot):
            self.check.checked("item or gear", drop.find, *keys, index, "find")
            self.formula(drop.when, *keys, index, "if")

    def only_if(self, conditions: Mapping[str, str], listed: Collection[str]) -> None:
        for name, condition in conditions.items():
            if name not in listed:
                self.check.report_unknown("entry of this table", name, listed, "only_if", name)
            self.formula(condition, "only_if", name)

    def perks(self, names: Iterable[str]) -> None:
        for name in names:
            trait = self.check.book.traits.get(name)
            self.unless(
                not trait or trait.lasts == "always", f'a perk needs lasts = "always", as {name!r} has not', "perks"
            )

    def campaign(self) -> None:
        check, campaign = self.check, self.story.campaign
        check.checked("encounter", campaign.start, "start")
        check.checked("unit", campaign.starters, "starters")
        check.checked("reward", campaign.rewards, "rewards")
        self.perks(check.checked("trait", campaign.perks, "perks"))
        check.level(campaign.level, "level")
        check.deck(campaign.deck, "deck")
        check_members(campaign.party, check, "party")
        for index, member in enumerate(campaign.party):
            for key in {"stats", "partners", "vital", "passives"} & member.model_fields_set:
                check.report("a campaign's party cannot keep this; give it a unit of its own", "party", index, key)
        self.things(campaign.inventory, "inventory")
        self.loot(campaign.loot, "loot")
        if fault := built_in_fault(campaign.agent):
            check.report(fault, "agent")
        if campaign.partner and (fault := built_in_fault(campaign.partner.agent)):
            check.report(fault, "partner", "agent")
        self.unless(not campaign.partner or campaign.slots != 1, "a partner needs a second of the `slots`", "partner")
        self.unless(campaign.slots or not campaign.line_up, "say how many fight at once, in `slots`", "line_up")
        self.only_if(campaign.only_if, (*campaign.start, *campaign.starters))
        for name in campaign.locked:
            self.unless(name in campaign.starters, "this is none of the `starters`", "locked", name)
        self.formula(campaign.experience, "experience")
        if source := campaign.level_formula:
            self.formulas[f"level: {source}"] = check.compiled(LEVEL_SCOPE, source, "level_formula")
        self.unless(campaign.start or not self.story.encounters, "name the first encounter in `start`")
        self.unless(not campaign.start or campaign.party or campaign.starters, "give a `party` or `starters`")
        self.unless(
            list(campaign.levels) == sorted(set(campaign.levels)), "each total must be above the last", "levels"
        )
        size = len(campaign.party) + bool(campaign.starters)
        self.unless(size <= check.book.ruleset.max_team, "too many members", "party")
        if campaign.currency:
            check.known("pool", campaign.currency, "currency")
        if campaign.book_tag:
            check.known("tag", campaign.book_tag, "book_tag")
        if endless := campaign.endless:
            check.checked("encounter", endless.encounters, "endless", "encounters")
            self.formula(endless.level, "endless", "level")
            self.loot(endless.loot, "endless", "loot")
            for stat, bonus in endless.bonus.items():
                check.known("stat", stat, "endless", "bonus", stat)
                self.formula(bonus, "endless", "bonus", stat)

    def fight(self, place: Encounter) -> None:
        check = self.check
        check_members(place.team, check, "team", may_be_random=True)
        check.checked("reward", place.rewards or (), "rewards")
        for pool in place.pools:
            check.known("pool", pool, "pools", pool)
        if fault := built_in_fault(place.agent):
            check.report(fault, "agent")
        check.place_traits(place.traits, "traits")
        check.place_traits(place.field, "field")
        check.deck(place.deck, "deck")
        for key in ("won", "lost"):
            self.unless(place.team or not getattr(place, key), "with no `team` there is no fight; use `scene`", key)
        self.loot(place.loot, "loot")
        self.formula(place.level, "level")
        self.formula(place.experience, "experience")

    def shop(self, place: Encounter) -> None:
        has_money = self.story.campaign.currency
        self.unless(has_money or not place.trades, "a shop needs a `currency` in [campaign]", "shop")
        self.unless(has_money or not place.price, "a price needs a `currency` in [campaign]", "price")
        self.things(place.shop, "shop")
        self.things(place.pays, "pays")
        for thing in place.stock:
            self.unless(thing in place.shop, f"{thing!r} has no price in this `shop`", "stock", thing)

    def ways(self, place: Encounter) -> None:
        check = self.check
        check.checked("encounter", place.next, "next")
        check.checked("encounter", place.spots, "spots")
        self.unless(not (place.spots and place.floors), "a place is a town or a map, but not both", "floors")
        self.formula(place.when, "if")
        self.only_if(place.only_if, (*place.next, *place.spots, *place.shop))
        for index, floor in enumerate(place.floors):
            for label in floor:
                check.known("encounter or tag", label, "floors", index)
                self.unless(
                    label not in self.map_labels, "a map cannot hold a map; chain them by `next`", "floors", index
                )

    def reward(self, reward: Reward) -> None:
        self.check.checked("unit", reward.recruit, "recruit")
        self.check.checked("action", reward.teach, "teach")
        self.check.checked("item or gear", reward.give, "give")
        self.unless(not (reward.recruit and reward.teach), "a reward can recruit or teach, but not both", "teach")
        self.unless(not (reward.give and (reward.recruit or reward.teach)), "a reward draws from one list", "give")
        self.things(reward.items, "items")
        self.formula(reward.experience, "experience")
        self.formula(reward.when, "if")

    def growth(self, unit: Unit) -> None:
        self.perks(unit.perks)
        for index, evolution in enumerate(unit.evolves):
            with self.check.at("evolves", index):
                self.check.known("unit", evolution.into, "into")
                self.check.level(evolution.level, "level")
                self.formula(evolution.when, "if")
                if evolution.item:
                    self.check.known("pool", evolution.item, "item")
                self.unless(evolution.level or evolution.item or evolution.when, "give a `level`, an `item` or an `if`")
                self.unless(evolution.into != unit.id, "a unit cannot evolve into itself", "into")
