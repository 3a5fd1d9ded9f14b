"""A campaign that has been checked and compiled against its battle rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from types import SimpleNamespace
from typing import Any

from duelkit.campaign.checking import CampaignChecker, level_formula_key
from duelkit.campaign.definitions import Cast, CastMember, Encounter, Loot, Speaker, Storybook
from duelkit.campaign.places import Place, compile_place
from duelkit.campaign.story.compiler import ScriptCompiler
from duelkit.campaign.story.scope import RUN_NAMES, story_scope
from duelkit.campaign.story.scripts import dialogue_scripts, written_scripts
from duelkit.campaign.story.steps import SceneScript, Step
from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.errors import Problem
from duelkit.engine.base.formulas import CompiledFormula
from duelkit.engine.compiler.context import CompileContext
from duelkit.engine.compiler.names import Names
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.definitions.scenarios import Scenario


class World:
    """Everything about a campaign that is the same in every run. All its runs share one, and none changes it.

    A *thing* is whatever a party can own, by id: an item or other side pool, a piece of gear, a relic or a card.
    """

    def __init__(
        self,
        rules: CompiledRules,
        storybook: Storybook,
        problems: list[Problem] | None = None,
        is_checked: bool = False,
    ) -> None:
        """Compile a campaign. Its mistakes are added to `problems` or, with no such list, raised as a `PackError`.

        If it `is_checked` already, its scripts and formulas are compiled only when they are first needed.
        """
        self.rules = rules
        self.storybook = storybook
        self.campaign = storybook.campaign
        self.encounters = storybook.encounters
        self.rewards = storybook.rewards
        self.currency = storybook.campaign.currency or ""  # the id of the pool that is money, if there is one

        traits = rules.book.traits
        self.gear = {name: trait for name, trait in traits.items() if trait.slot and not trait.relic}
        self.relics = {name: trait for name, trait in traits.items() if trait.relic}
        self._side_pools = [name for name, pool in rules.pools.items() if pool.owner == "side"]
        # The things that an inventory counts, as an ordered set. Cards are kept in decks instead.
        self.inventory_things = dict.fromkeys([*self._side_pools, *self.gear, *self.relics])
        self.cards = self._find_cards()
        # The fighters' own pools, such as mana, that are kept between battles.
        self.lasting_pools = [pool.id for pool in rules.own_pools if pool.lasts == "run"]
        self.places_by_label = self._label_places()
        self.names = self._collect_names()
        self.cast = storybook.cast or self._collect_cast()

        self._caches: dict[str, BoundedCache[Any]] = {}
        self._blank_formulas: dict[str, CompiledFormula] = {}

        self._checker = rules.checker(problems, self.names)
        self._scope = story_scope(rules.index, self.names)
        compiler = ScriptCompiler(
            self._checker, self._scope, self.cast, cache(self._make_effect_compiler), storybook.verbs
        )
        self.scripts = written_scripts(storybook, compiler)
        self.dialogues = dialogue_scripts(storybook)
        self._formulas: dict[str, CompiledFormula] | None = None
        if not is_checked:
            self.scripts.compile_all()
            self._formulas = self._check_tables()
        if problems is None:
            self._checker.raise_problems()

    def _find_cards(self) -> dict[str, Action]:
        """Return the actions that can be cards. There are none unless someone in the pack has a deck."""
        book = self.rules.book
        decks = [
            self.campaign.deck,
            *(member.deck for member in self.campaign.party),
            *(unit.deck for unit in book.units.values()),
        ]
        if not any(decks):
            return {}
        return {name: action for name, action in book.actions.items() if name not in self.inventory_things}

    def _label_places(self) -> dict[str, list[str]]:
        """Return the ids of the places that each label stands for. A label is a place's id or one of its tags."""
        places_by_label: dict[str, list[str]] = {}
        for place_id, encounter in self.encounters.items():
            for label in dict.fromkeys((place_id, *encounter.tags)):
                places_by_label.setdefault(label, []).append(place_id)
        return places_by_label

    def _collect_names(self) -> Names:
        """Return the valid ids of each kind. A kind is spelt as it should read in "unknown KIND 'id'"."""
        variables = self.rules.book.variables
        return {
            **self.rules.names,
            "encounter": self.encounters,
            "fought encounter": {name: None for name, encounter in self.encounters.items() if encounter.team},
            "encounter or tag": self.places_by_label,
            "reward": self.rewards,
            "scene": self.storybook.scenes,
            "ending": self.storybook.endings,
            "story variable": variables,
            "blank": dict.fromkeys(["hero", "leader", *RUN_NAMES, *variables, *self._side_pools]),
            "item or gear": dict.fromkeys([*self.inventory_things, *self.cards]),
        }

    def _collect_cast(self) -> Cast:
        """Return everyone who may speak. Where names clash, speakers win over units, and units over places."""
        hero = CastMember(self.campaign.hero, self.campaign.art)
        cast = {"hero": hero, hero.name.lower(): hero}
        if partner := self.campaign.partner:
            cast[partner.name.lower()] = CastMember(partner.name, partner.art)
        speakers: list[Encounter | Unit | Speaker] = [
            *self.encounters.values(),
            *self.rules.book.units.values(),
            *self.storybook.speakers.values(),
        ]
        for speaker in speakers:
            cast_member = CastMember(speaker.name, speaker.art or speaker.id)
            cast[speaker.id] = cast_member
            cast[speaker.name.lower()] = cast_member
        return cast

    def _make_effect_compiler(self) -> CompileContext:
        """Make a context in which the effects in scripts compile against the finished battle rules."""
        compile_context = CompileContext(self.rules.index, self._checker.problems)
        compile_context.attack = self.rules.attack
        compile_context.traits = self.rules.traits
        return compile_context

    def _check_tables(self) -> dict[str, CompiledFormula]:
        """Report the mistakes outside scripts, and return the formulas that were compiled on the way."""
        return CampaignChecker(self.storybook, self._checker, self._scope).check_all()

    @property
    def has_campaign(self) -> bool:
        """Whether there is a campaign to play. A pack without one still has a world, for its characters."""
        return bool(self.campaign.start)

    @cached_property
    def places(self) -> dict[str, Place]:
        """The compiled form of each encounter, by id."""
        return {name: compile_place(encounter, self.campaign) for name, encounter in self.encounters.items()}

    @property
    def formulas(self) -> dict[str, CompiledFormula]:
        """The compiled form of each formula in the campaign's tables, by its source."""
        if self._formulas is None:
            self._formulas = self._check_tables()
        return self._formulas

    def blank_formula(self, name: str) -> CompiledFormula:
        """Return the formula whose value fills the blank `{name}` in a text."""
        if name not in self._blank_formulas:
            self._blank_formulas[name] = self._checker.compile_in_scope(self._scope, name)
        return self._blank_formulas[name]

    def script(self, script_id: str) -> SceneScript:
        """Return the written script or the list of plain lines that has this id."""
        return self.scripts[script_id] if script_id in self.scripts else self.dialogues[script_id]

    def script_at(self, *path: str) -> SceneScript | None:
        """Return the script under a key of the pack, such as `"encounters", "inn", "scene"`, if there is one."""
        script_id = ".".join(path)
        if script_id in self.scripts or script_id in self.dialogues:
            return self.script(script_id)
        return None

    def script_on_defeat(self, place_id: str) -> SceneScript | None:
        """Return the place's `lost` scene, or else the campaign's, if there is either."""
        return self.script_at("encounters", place_id, "lost") or self.script_at("campaign", "lost")

    def script_steps(self, *verbs: str) -> Iterator[Step]:
        """Yield every step of the written scripts that has one of these verbs."""
        for script in self.scripts.values():
            yield from (step for step in script.steps if step.verb in verbs)

    def offers_all_roads(self, origin: Place | None, destinations: Iterable[str]) -> bool:
        """Whether a fork offers all these roads, instead of drawing `paths` of them by lot.

        A town or a fixed map shows all its roads. Elsewhere, roads that lead to no fight are the player's answers to
        a scene, so they are all offered unless the campaign sets `paths` itself.
        """
        places = [self.places[place_id] for place_id in destinations]
        is_from_town = origin is not None and origin.town is not None
        if is_from_town or all(place.position is not None for place in places):
            return True
        return "paths" not in self.campaign.model_fields_set and not any(place.fight for place in places)

    @cached_property
    def obtainable(self) -> set[str]:
        """The things that the party can start with, find, buy or be given."""
        things = set(self.campaign.inventory)
        for drop in self._all_loot():
            things.update(drop.find)
        for place in self.places.values():
            if place.shop:
                things.update(place.shop.prices)
        things.update(step.what for step in self.script_steps("give"))
        for reward in self.rewards.values():
            things.update(reward.items, reward.give)
        return things

    def _all_loot(self) -> Iterator[Loot]:
        for place in self.places.values():
            yield from place.gifts.loot
        yield from self.campaign.loot
        if self.campaign.endless:
            yield from self.campaign.endless.loot

    @property
    def obtainable_gear(self) -> list[str]:
        """The gear that a party can come by. That is not all of `gear`, since a status may have a slot too."""
        return [name for name in self.gear if name in self.obtainable]

    @cached_property
    def card_cost_pools(self) -> frozenset[str]:
        """The pools that some card is paid for from."""
        pools: set[str] = set()
        for card in self.cards.values():
            pools.update(card.cost)
        return frozenset(pools)

    @cached_property
    def lowest_prices(self) -> dict[str, int]:
        """The lowest price of each thing that any shop sells."""
        listings: list[tuple[int, str]] = []
        for place in self.places.values():
            if place.shop:
                listings += [(price, thing) for thing, price in place.shop.prices.items()]
        # From the dearest down, so that each thing's lowest price is the last to be written.
        return {thing: price for price, thing in sorted(listings, reverse=True)}

    @property
    def book_units(self) -> list[str]:
        """The units that the player's book of those seen and caught has a page for."""
        if not self.campaign.book:
            return []
        return self.rules.book.units_by_tag.get(self.campaign.book_tag, [])

    def experience_for(self, level: int) -> int | None:
        """Return the total experience that a level needs, or None if the level cannot be reached."""
        campaign = self.campaign
        if level > self.rules.ruleset.max_level:
            return None
        if campaign.level_formula:
            formula = self.formulas[level_formula_key(campaign.level_formula)]
            return int(formula.run(SimpleNamespace(level=level)))
        return campaign.levels[level - 1] if level <= len(campaign.levels) else None

    def name_of(self, thing: str) -> str:
        """Return the name that the player sees for a thing."""
        definition = self.gear.get(thing) or self.relics.get(thing) or self.cards.get(thing) or self.rules.pools[thing]
        return definition.name

    def describe_amount(self, thing: str, amount: float) -> str:
        """Put an amount of a thing into words, such as "5 Gold", "Sword" or "2 x Potion"."""
        if pool := self.rules.book.pools.get(thing):
            return pool.format_amount(amount)
        if amount == 1:
            return self.name_of(thing)
        return f"{amount:g} x {self.name_of(thing)}"

    def cache(self, name: str, max_size: int) -> BoundedCache[Any]:
        """Return the cache of this name, for results that depend on this world alone.

        Use this in place of `lru_cache` for such results: they then go when the world does, or with `clear_caches`.
        """
        if name not in self._caches:
            self._caches[name] = BoundedCache(max_size)
        return self._caches[name]

    def clear_caches(self) -> None:
        """Free what earlier runs left in the caches."""
        for named_cache in self._caches.values():
            named_cache.clear()
        self.rules.clear_caches()

    def including(self, definitions: Iterable[Unit | Action | Trait | Scenario]) -> World:
        """Return a new world whose rules also have these definitions."""
        return World(CompiledRules(self.rules.book.including(definitions)), self.storybook)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the definitions alone, since compiled formulas cannot be pickled. They need no second check."""
        problems = None
        is_checked = True
        return World, (self.rules, self.storybook, problems, is_checked)

    def __deepcopy__(self, memo: object) -> World:
        """Copies of a character or a party share their world."""
        return self
