"""A campaign checked and compiled against its rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from types import SimpleNamespace
from typing import Any

from duelkit.campaign.checking import CampaignCheck
from duelkit.campaign.definitions import Encounter, Speaker, Storybook
from duelkit.campaign.matchups import Matchup
from duelkit.campaign.story.compiler import SceneScript, ScriptCompiler, Step
from duelkit.campaign.story.scope import RUN_NAMES, story_scope
from duelkit.campaign.story.scripts import Scripts
from duelkit.engine.base.cache import BoundedCache
from duelkit.engine.base.errors import Problem
from duelkit.engine.base.formulas import Compiled
from duelkit.engine.compiler.checker import Checker
from duelkit.engine.compiler.context import CompileContext
from duelkit.engine.compiler.names import Names
from duelkit.engine.compiler.rules import CompiledRules
from duelkit.engine.definitions.content import Action, Trait, Unit
from duelkit.engine.definitions.scenarios import Scenario


class World:
    """Mistakes are added to `problems`; with no such list, they raise `PackError`.

    If the story `is_checked` already, each part of it is compiled only when it is first needed.
    """

    def __init__(
        self, rules: CompiledRules, story: Storybook, problems: list[Problem] | None = None, is_checked: bool = False
    ) -> None:
        self.rules, self.story, book = rules, story, rules.book
        self.campaign, self.encounters, self.rewards = story.campaign, story.encounters, story.rewards
        self.matchups: BoundedCache[Matchup] = BoundedCache(5_000)
        self.gear = {name: trait for name, trait in book.traits.items() if trait.slot and not trait.relic}
        self.relics = {name: trait for name, trait in book.traits.items() if trait.relic}
        pools = {name: pool for name, pool in rules.pools.items() if pool.owner == "side"}
        self.carried = dict.fromkeys([*pools, *self.gear, *self.relics])  # what an inventory counts
        has_decks = story.campaign.deck or any(
            [*(m.deck for m in story.campaign.party), *(u.deck for u in book.units.values())]
        )
        self.cards = {name: card for name, card in book.actions.items() if has_decks and name not in self.carried}
        self.tagged: dict[str, list[str]] = {}
        for name, place in story.encounters.items():
            for label in dict.fromkeys((name, *place.tags)):
                self.tagged.setdefault(label, []).append(name)
        self.names: Names = {
            **rules.names,
            "encounter": story.encounters,
            "fought encounter": {name: None for name, place in story.encounters.items() if place.team},
            "encounter or tag": self.tagged,
            "reward": story.rewards,
            "scene": story.scenes,
            "ending": story.endings,
            "story variable": book.variables,
            "blank": dict.fromkeys(["hero", "leader", *RUN_NAMES, *book.variables, *pools]),
            "item or gear": dict.fromkeys([*self.carried, *self.cards]),
        }
        check, scope = rules.checker(problems, self.names), story_scope(rules.index, self.names)
        self.blank = cache(lambda name: check.compiled(scope, name).run)
        self.cast = story.cast or self._cast()
        hand = ScriptCompiler(check, scope, self.cast, cache(lambda: self._linker(check)), story.verbs)
        self.scripts = Scripts(hand, self._texts())
        self._formulas = cache(CampaignCheck(story, check, scope).everything)
        if not is_checked:
            self.scripts.compile_all()
            self._formulas()
        if problems is None:
            check.raise_problems()

    @property
    def formulas(self) -> dict[str, Compiled]:
        return self._formulas()

    def _linker(self, check: Checker) -> CompileContext:
        link = CompileContext(self.rules.index, check.problems)
        link.attack, link.traits = self.rules.attack, self.rules.traits
        return link

    def _cast(self) -> dict[str, tuple[str, str]]:
        story, hero = self.story, (self.campaign.hero, self.campaign.art)
        cast = {"hero": hero, self.campaign.hero.lower(): hero}
        if partner := self.campaign.partner:
            cast[partner.name.lower()] = (partner.name, partner.art)
        voices = [(place, place.art or place.id) for place in story.encounters.values()]
        people: list[Unit | Speaker] = [*self.rules.book.units.values(), *story.speakers.values()]
        for voice, art in (*voices, *((person, person.art or person.id) for person in people)):
            cast[voice.id] = cast[voice.name.lower()] = (voice.name, art)
        return cast

    def _texts(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        story = self.story
        yield from ((getattr(story.campaign, key), ("campaign", key)) for key in ("scene", "lost"))
        for name, place in story.encounters.items():
            yield from ((getattr(place, key), ("encounters", name, key)) for key in ("scene", "won", "lost"))
        yield from ((reward.scene, ("rewards", name, "scene")) for name, reward in story.rewards.items())
        yield from ((scene.script, ("scenes", name, "script")) for name, scene in story.scenes.items())

    def script(self, *path: str) -> SceneScript | None:
        return self.scripts.get(".".join(path))

    def script_on_defeat(self, place: Encounter) -> SceneScript | None:
        return self.script("encounters", place.id, "lost") or self.script("campaign", "lost")

    def offers_all(self, origin: Encounter | None, names: Iterable[str]) -> bool:
        """Only roads to fights are drawn by lot: never answers, nor what a town or a map shows."""
        places = [self.encounters[name] for name in names]
        is_shown = all(place.position for place in places) or bool(origin and origin.spots)
        return is_shown or not ("paths" in self.campaign.model_fields_set or any(place.team for place in places))

    def steps(self, *verbs: str) -> Iterator[Step]:
        return (step for script in self.scripts.values() for step in script.steps if step.verb in verbs)

    @property
    def has_campaign(self) -> bool:
        return bool(self.campaign.start)

    @cached_property
    def obtainable(self) -> set[str]:
        """The things that the party can start with, find, buy or be given."""
        places = self.encounters.values()
        drops = [drop for source in (*places, self.campaign, self.campaign.endless) if source for drop in source.loot]
        given = {*self.campaign.inventory, *(name for drop in drops for name in drop.find)}
        given |= {name for place in places for name in place.shop} | {step.what for step in self.steps("give")}
        return given | {name for reward in self.rewards.values() for name in (*reward.items, *reward.give)}

    @property
    def findable(self) -> list[str]:
        """A status may have a slot too, and is no gear to find."""
        return [name for name in self.gear if name in self.obtainable]

    @cached_property
    def card_costs(self) -> frozenset[str]:
        return frozenset(pool for card in self.cards.values() for pool in card.cost)

    @cached_property
    def lowest_prices(self) -> dict[str, int]:
        listed = sorted((price, thing) for place in self.encounters.values() for thing, price in place.shop.items())
        return {thing: price for price, thing in reversed(listed)}

    @property
    def in_the_book(self) -> list[str]:
        return self.rules.book.tagged.get(self.campaign.book_tag, []) if self.campaign.book else []

    def experience_for(self, level: int) -> int | None:
        """The total needed for a level; None if it cannot be reached."""
        campaign = self.campaign
        if level > self.rules.ruleset.max_level:
            return None
        if campaign.level_formula:
            return int(self.formulas[f"level: {campaign.level_formula}"].run(SimpleNamespace(level=level)))
        return campaign.levels[level - 1] if level <= len(campaign.levels) else None

    def name_of(self, thing: str) -> str:
        return (self.gear.get(thing) or self.relics.get(thing) or self.cards.get(thing) or self.rules.pools[thing]).name

    def counted(self, thing: str, amount: float) -> str:
        pool = self.rules.book.pools.get(thing)
        return (
            pool.counted(amount)
            if pool
            else self.name_of(thing)
            if amount == 1
            else f"{amount:g} x {self.name_of(thing)}"
        )

    def forget(self) -> None:
        """Free what earlier runs left in the caches."""
        self.matchups.clear()
        self.rules.forget()

    def including(self, definitions: Iterable[Unit | Action | Trait | Scenario]) -> World:
        return World(CompiledRules(self.rules.book.including(definitions)), self.story)

    def __reduce__(self) -> tuple[Any, ...]:
        return World, (self.rules, self.story, None, True)

    def __deepcopy__(self, memo: object) -> World:
        return self
