"""Finds the mistakes in a campaign's tables, and compiles the formulas in them."""

from collections.abc import Collection, Iterable, Mapping

from duelkit.agents import agent_name_problem
from duelkit.campaign.definitions import Campaign, Encounter, Endless, Loot, Reward, Storybook, Tier
from duelkit.campaign.story.scope import LEVEL_SCOPE, RESERVED_NAMES
from duelkit.engine.base.formulas import CompiledFormula, Scope
from duelkit.engine.compiler.checker import Checker, KeyPart
from duelkit.engine.definitions.content import Evolution, Unit
from duelkit.engine.definitions.scenarios import check_members

# The keys of a team member that a `Character` has nowhere to keep between battles.
_BATTLE_ONLY_KEYS = {"stats", "partners", "vital", "passives"}


def level_formula_key(source: str) -> str:
    """Return the key of `level_formula` among the compiled formulas.

    It has a scope of its own, so it must not be mistaken for another formula with the same source.
    """
    return f"level: {source}"


class CampaignChecker:
    """Reports a campaign's mistakes to a `Checker`. Scripts are left to their own compiler.

    Wherever a method takes `keys`, they lead from the table that is being checked to the value in question.
    """

    def __init__(self, storybook: Storybook, checker: Checker, scope: Scope) -> None:
        self._storybook = storybook
        self._checker = checker
        self._scope = scope
        self._formulas: dict[str, CompiledFormula] = {}
        self._labels_of_maps: set[str] = set()
        for encounter in storybook.encounters.values():
            if encounter.floors:
                self._labels_of_maps.update((encounter.id, *encounter.tags))

    def check_all(self) -> dict[str, CompiledFormula]:
        """Check every table, and return the compiled formulas by their source."""
        checker = self._checker
        with checker.at("campaign"):
            self._check_campaign(self._storybook.campaign)
        for name, encounter in self._storybook.encounters.items():
            with checker.at("encounters", name):
                self._check_fight_and_gifts(encounter)
                self._check_shop(encounter)
                self._check_destinations(encounter)
        for name, reward in self._storybook.rewards.items():
            with checker.at("rewards", name):
                self._check_reward(reward)
        for name, tier in self._storybook.tiers.items():
            with checker.at("tiers", name):
                self._check_tier(tier)
        self._check_rulebook()
        return self._formulas

    def _check_campaign(self, campaign: Campaign) -> None:
        checker = self._checker
        checker.check_names("encounter", campaign.start, "start")
        checker.check_names("unit", campaign.starters, "starters")
        checker.check_names("reward", campaign.rewards, "rewards")
        self._check_perks(checker.check_names("trait", campaign.perks, "perks"))
        self._check_starting_party(campaign)
        self._check_loot(campaign.loot)
        self._check_battle_settings(campaign)
        self._check_unlocks(campaign)
        self._compile_experience_formulas(campaign)
        self._check_run_can_start(campaign)
        self._check_limits(campaign)
        if campaign.currency:
            checker.check_name("pool", campaign.currency, "currency")
        if campaign.book_tag:
            checker.check_name("tag", campaign.book_tag, "book_tag")
        if campaign.endless:
            with checker.at("endless"):
                self._check_endless(campaign.endless)

    def _check_starting_party(self, campaign: Campaign) -> None:
        checker = self._checker
        checker.check_level(campaign.level, "level")
        checker.check_deck(campaign.deck, "deck")
        check_members(campaign.party, checker, "party")
        for index, member in enumerate(campaign.party):
            for key in _BATTLE_ONLY_KEYS & member.model_fields_set:
                checker.report("a campaign's party cannot keep this; give it a unit of its own", "party", index, key)
        self._check_things(campaign.inventory, "inventory")

    def _check_battle_settings(self, campaign: Campaign) -> None:
        self._check_agent(campaign.agent, "agent")
        if campaign.partner:
            self._check_agent(campaign.partner.agent, "partner", "agent")
            if campaign.slots == 1:
                self._checker.report("a partner needs a second of the `slots`", "partner")
        if campaign.line_up and not campaign.slots:
            self._checker.report("say how many fight at once, in `slots`", "line_up")

    def _check_unlocks(self, campaign: Campaign) -> None:
        self._check_only_if(campaign.only_if, listed=(*campaign.start, *campaign.starters))
        for unit in campaign.locked:
            if unit not in campaign.starters:
                self._checker.report("this is none of the `starters`", "locked", unit)

    def _compile_experience_formulas(self, campaign: Campaign) -> None:
        self._compile_formula(campaign.experience, "experience")
        if source := campaign.level_formula:
            self._formulas[level_formula_key(source)] = self._checker.compile_in_scope(
                LEVEL_SCOPE, source, "level_formula"
            )

    def _check_run_can_start(self, campaign: Campaign) -> None:
        if self._storybook.encounters and not campaign.start:
            self._checker.report("name the first encounter in `start`")
        if campaign.start and not (campaign.party or campaign.starters):
            self._checker.report("give a `party` or `starters`")

    def _check_limits(self, campaign: Campaign) -> None:
        """Check that the totals in `levels` rise, and that the starting party fits in a team."""
        if list(campaign.levels) != sorted(set(campaign.levels)):
            self._checker.report("each total must be above the last", "levels")
        party_size = len(campaign.party)
        if campaign.starters:
            party_size += 1
        if party_size > self._checker.book.ruleset.max_team:
            self._checker.report("too many members", "party")

    def _check_endless(self, endless: Endless) -> None:
        self._checker.check_names("encounter", endless.encounters, "encounters")
        self._compile_formula(endless.level, "level")
        self._check_loot(endless.loot)
        for stat, bonus in endless.bonus.items():
            self._checker.check_name("stat", stat, "bonus", stat)
            self._compile_formula(bonus, "bonus", stat)

    def _check_fight_and_gifts(self, encounter: Encounter) -> None:
        checker = self._checker
        check_members(encounter.team, checker, "team", may_be_random=True)
        checker.check_names("reward", encounter.rewards or (), "rewards")
        for pool in encounter.pools:
            checker.check_name("pool", pool, "pools", pool)
        self._check_agent(encounter.agent, "agent")
        checker.check_field_conditions(encounter.traits, "traits")
        checker.check_field_conditions(encounter.field, "field")
        checker.check_deck(encounter.deck, "deck")
        for key, script in (("won", encounter.won), ("lost", encounter.lost)):
            if script and not encounter.team:
                checker.report("with no `team` there is no fight; use `scene`", key)
        self._check_loot(encounter.loot)
        self._compile_formula(encounter.level, "level")
        self._compile_formula(encounter.experience, "experience")

    def _check_shop(self, encounter: Encounter) -> None:
        if not self._storybook.campaign.currency:
            if encounter.has_shop:
                self._checker.report("a shop needs a `currency` in [campaign]", "shop")
            if encounter.price:
                self._checker.report("a price needs a `currency` in [campaign]", "price")
        self._check_things(encounter.shop, "shop")
        self._check_things(encounter.pays, "pays")
        for thing in encounter.stock:
            if thing not in encounter.shop:
                self._checker.report(f"{thing!r} has no price in this `shop`", "stock", thing)

    def _check_destinations(self, encounter: Encounter) -> None:
        """Check a place's roads, spots and floors, and the conditions on them."""
        checker = self._checker
        checker.check_names("encounter", encounter.next, "next")
        checker.check_names("encounter", encounter.spots, "spots")
        if encounter.spots and encounter.floors:
            checker.report("a place is a town or a map, but not both", "floors")
        self._compile_formula(encounter.when, "if")
        self._check_only_if(encounter.only_if, listed=(*encounter.next, *encounter.spots, *encounter.shop))
        for index, floor in enumerate(encounter.floors):
            for label in floor:
                checker.check_name("encounter or tag", label, "floors", index)
                if label in self._labels_of_maps:
                    checker.report("a map cannot hold a map; chain them by `next`", "floors", index)

    def _check_reward(self, reward: Reward) -> None:
        checker = self._checker
        checker.check_names("unit", reward.recruit, "recruit")
        checker.check_names("action", reward.teach, "teach")
        checker.check_names("item or gear", reward.give, "give")
        if reward.recruit and reward.teach:
            checker.report("a reward can recruit or teach, but not both", "teach")
        if reward.give and (reward.recruit or reward.teach):
            checker.report("a reward draws from one list", "give")
        self._check_things(reward.items, "items")
        self._compile_formula(reward.experience, "experience")
        self._compile_formula(reward.when, "if")

    def _check_tier(self, tier: Tier) -> None:
        self._checker.check_field_conditions(tier.foes, "foes")
        self._checker.check_field_conditions(tier.party, "party")
        if tier.agent:
            self._check_agent(tier.agent, "agent")

    def _check_rulebook(self) -> None:
        """Check the keys of variables, units, actions and traits that only a campaign reads."""
        checker = self._checker
        book = checker.book
        for name in book.variables:
            if name in RESERVED_NAMES or name in checker.pools:
                checker.report("this name is taken", "variables", name)
        for name, unit in book.units.items():
            if unit.perks or unit.evolves:
                with checker.at("units", name):
                    self._check_growth(unit)
        for name, action in book.actions.items():
            if action.upgrade:
                checker.check_deck({action.upgrade: 1}, "actions", name, "upgrade")
        relics = [name for name, trait in book.traits.items() if trait.relic]
        checker.check_field_conditions(relics, "traits")

    def _check_growth(self, unit: Unit) -> None:
        self._check_perks(unit.perks)
        for index, evolution in enumerate(unit.evolves):
            with self._checker.at("evolves", index):
                self._check_evolution(unit, evolution)

    def _check_evolution(self, unit: Unit, evolution: Evolution) -> None:
        checker = self._checker
        checker.check_name("unit", evolution.into, "into")
        checker.check_level(evolution.level, "level")
        self._compile_formula(evolution.when, "if")
        if evolution.item:
            checker.check_name("pool", evolution.item, "item")
        if not (evolution.level or evolution.item or evolution.when):
            checker.report("give a `level`, an `item` or an `if`")
        if evolution.into == unit.id:
            checker.report("a unit cannot evolve into itself", "into")

    def _check_perks(self, perks: Iterable[str]) -> None:
        for name in perks:
            trait = self._checker.book.traits.get(name)
            if trait and trait.lasts != "always":
                self._checker.report(f'a perk needs lasts = "always", as {name!r} has not', "perks")

    def _check_loot(self, loot: Iterable[Loot]) -> None:
        for index, drop in enumerate(loot):
            self._checker.check_names("item or gear", drop.find, "loot", index, "find")
            self._compile_formula(drop.when, "loot", index, "if")

    def _check_only_if(self, conditions: Mapping[str, str], listed: Collection[str]) -> None:
        """Check that each condition is on one of the ids that its table lists, and compile it."""
        for name, condition in conditions.items():
            if name not in listed:
                self._checker.report_unknown("entry of this table", name, listed, "only_if", name)
            self._compile_formula(condition, "only_if", name)

    def _check_things(self, things: Iterable[str], *keys: KeyPart) -> None:
        for thing in things:
            self._checker.check_name("item or gear", thing, *keys, thing)

    def _check_agent(self, agent: str, *keys: KeyPart) -> None:
        if fault := agent_name_problem(agent):
            self._checker.report(fault, *keys)

    def _compile_formula(self, source: float | str | None, *keys: KeyPart) -> None:
        """Compile a key's value if it is a formula, and not a plain number or left out."""
        if isinstance(source, str):
            self._formulas[source] = self._checker.compile_in_scope(self._scope, source, *keys)
