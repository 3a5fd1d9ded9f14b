"""One playthrough: exactly one pending decision, or a result."""

from collections.abc import Callable

from duelkit.campaign.state.party import Classes
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.state.story_state import MetaProgress
from duelkit.campaign.story import interpreter
from duelkit.campaign.systems import collecting, decks, fights, maps, rewards, shops, travel
from duelkit.campaign.systems.camp import treatments
from duelkit.campaign.systems.equipment import refit
from duelkit.campaign.tasks import CONCLUDE, SKIP, Choice, Notice, Task
from duelkit.campaign.world import World
from duelkit.engine.base import limits
from duelkit.engine.base.errors import IllegalChoice, RuleError
from duelkit.engine.definitions.scenarios import Member

# Tasks that need nobody to choose. One that turns out to need a choice puts a decision in its place.
_AUTOMATIC: dict[str, Callable[[RunState, Task], None]] = {
    "onward": travel.offer_paths,
    "enter": travel.enter,
    "return": travel.come_back,
    "leave": travel.leave,
    "floor": maps.climb,
    "scene": interpreter.play,
    "meet": fights.meet,
    "go_on": fights.go_on,
    "join": collecting.join,
    "ripen": collecting.check_evolutions,
    "grow": rewards.grow,
    "learn": rewards.learn,
    "find": rewards.find,
    "recruit": rewards.recruit,
    "offer": rewards.offer_rewards,
}
_ANSWERS: dict[str, Callable[[RunState, Task, Choice], None]] = {
    "answer": interpreter.answer,
    "single_out": interpreter.single_out,
    "field": fights.take_the_field,
    "take": rewards.take,
    "teach": rewards.teach,
    "forget": rewards.forget,
    "dismiss": rewards.dismiss,
    "perk": rewards.take_perk,
    "use": rewards.use,
    "buy": shops.buy,
    "sell": shops.sell,
    "deal": decks.deal,
    "upgrade": decks.upgrade,
    "thin": decks.thin,
    "swap": collecting.swap,
    "withdraw": collecting.withdraw,
    "evolve": collecting.use_item,
}
_ERRANDS_KEPT = 200
_ON_THE_WAY = ("go", "visit", "travel", "skip", "conclude")  # in camp or a shop, any other choice leaves one there


class Run(RunState):
    """Answer `decision` with one of `options`. While it is a battle, play `battle` to its end and then `CONCLUDE`."""

    @classmethod
    def begin(
        cls,
        world: World,
        seed: int = 0,
        events: bool = True,
        classes: Classes | None = None,
        legacy: MetaProgress | None = None,
        tier: int = 0,
        *,
        hero: str = "",
        leader: str = "",
    ) -> "Run":
        """`leader` is one of the party, who then goes first; or a starter, locked or not, who is then the only one."""
        run, campaign, book = cls(world, seed, events, classes), world.campaign, world.rules.book
        run.story.tier, run.party.deck = tier, dict(campaign.deck)
        for name, value in legacy.variables.items() if legacy else ():
            if name in book.variables and book.variables[name].lasts == "always":
                run.variables[name] = value
        run.story.hero, run.party.name = hero, hero or run.party.name
        for member in sorted(campaign.party, key=lambda member: member.unit != leader):
            run.enlist(member)
        starts = {name: pool.start for name, pool in book.pools.items() if pool.owner == "side" and pool.start}
        things = starts | campaign.inventory
        for thing in things.keys() & world.carried:
            run.party.inventory.keep(thing, things[thing])
        run.say(campaign.intro)
        run.next(*(Task("find", card, amount=int(count)) for card, count in things.items() if card in world.cards))
        run.tasks.append(Task("onward", options=campaign.start))
        if campaign.starters:
            run.next(Task("starter", leader if leader in campaign.starters else ""))
        run.next(*run.scene(world.script("campaign", "scene")))
        run.advance()
        return run

    def options(self) -> list[Choice]:
        if (task := self.decision) is None:
            return []
        team, everyone, campaign = self.party.team, range(len(self.party.team)), self.world.campaign
        match task.kind:
            case "starter":
                unlocked = [unit for unit in campaign.starters if self.holds(campaign.only_if.get(unit))]
                return [
                    Choice("start", unit) for unit in ([task.what] if task.what else unlocked or campaign.starters[:1])
                ]
            case "path" | "route":
                return [*self.ways(), *self._chores()]
            case "battle":
                return [CONCLUDE] if self.battle and self.battle.outcome else self.outfits()
            case "ask":
                return [
                    Choice("answer", step.anchor) for step, refusal in interpreter.answers(self, task) if not refusal
                ]
            case "someone":
                return [Choice("single_out", who=who) for who in everyone]
            case "line_up":
                return [Choice("field", team[who].unit.id, who) for who in everyone[task.who :] if team[who].standing]
            case "reward":
                return [
                    *(Choice("take", offer) for offer in task.options),
                    *([SKIP] if rewards.may_pass(self, task) else []),
                ]
            case "perk":
                return [Choice("perk", name, task.who) for name in task.options]
            case "teach":
                pupils = (who for who in everyone if all(known.id != task.what for known in team[who].actions))
                return [*(Choice("teach", task.what, who) for who in pupils), SKIP]
            case "forget":
                return [*(Choice("forget", action.id, task.who) for action in team[task.who].actions), SKIP]
            case "dismiss":
                return [*(Choice("dismiss", task.what, who) for who in everyone), SKIP]
            case "crowded":
                return [*collecting.swaps(self, collecting.newcomer_of(self, task)), SKIP]
            case "gear":
                return [*(Choice("equip", task.what, who) for who in everyone), SKIP]
            case "deal":
                return [*(Choice("deal", task.what, who) for who in decks.with_room(self)), SKIP]
            case "upgrade" | "thin":
                return [*decks.candidates(self, task.kind), SKIP]
            case "shop":
                buys = [Choice("buy", thing) for thing in shops.wares(self) if not shops.why_not_buy(self, thing)]
                return [*buys, *(Choice("sell", thing) for thing in shops.bids(self)), SKIP]
        return [Choice("endless"), Choice("retire")]

    def ways(self) -> list[Choice]:
        """Where the party can go from its camp."""
        task, chart = self.tasks[0], self.story.chart
        if task.kind == "route" and chart:
            return [Choice("travel", chart.stops[index].place, index) for index in chart.ahead]
        ways = [*(Choice("go", name) for name in task.options), *(Choice("visit", n) for n in travel.open_spots(self))]
        return [*(way for way in ways if travel.can_afford(self, way.what)), *([SKIP] if len(self.tasks) > 1 else [])]

    def _chores(self) -> list[Choice]:
        team, store = self.party.team, range(len(self.party.store))
        chores = [Choice("use", found.item, found.who) for found in treatments(self)] + self.outfits()
        chores += [Choice("lead", who=who) for who, member in enumerate(team) if who and member.standing]
        chores += [Choice("withdraw", who=waiting) for waiting in store if collecting.has_room(self)]
        return [
            *chores,
            *(swap for waiting in store for swap in collecting.swaps(self, waiting)),
            *collecting.by_item(self),
        ]

    def outfits(self) -> list[Choice]:
        spare = self.party.inventory.gear
        return [Choice("equip", piece.id, who) for piece in spare for who in range(len(self.party.team))]

    def choose(self, choice: Choice) -> list[Notice]:
        """Raises `IllegalChoice`, and changes nothing, unless the choice is one of `options()`."""
        is_in_camp = self.result is None and self.tasks[0].kind in ("path", "route")
        if not (is_in_camp and choice in self.ways()) and choice not in self.options():  # the first spares trying items
            raise IllegalChoice(self._why_illegal(choice))
        self.notices, task, team = [], self.tasks[0], self.party.team
        self.story.choices += choice.verb not in ("lead", "equip")
        if choice.verb in _ON_THE_WAY or task.kind not in ("path", "route", "shop", "battle"):
            del self.tasks[0]
        match choice.verb:
            case "start":
                self.enlist(Member(unit=choice.what))
            case "go":
                travel.pay_for(self, choice.what)
                self.next(Task("enter", choice.what))
            case "visit":
                travel.pay_for(self, choice.what)
                self.story.errands = [*self.story.errands[-_ERRANDS_KEPT:], choice.what]
                self.next(Task("onward", options=self.encounter.next))
                travel.visit(self, choice.what)
            case "travel":
                maps.travel(self, choice.who)
            case "conclude":
                fights.conclude(self)
            case "endless":
                self.depth = 0
                self.next(Task("onward"))
            case "retire":
                self.result = "won"
            case "lead":
                self.party.team = [team[choice.who], *team[: choice.who], *team[choice.who + 1 :]]
            case "equip":
                self._equip(choice)
            case "skip" if task.kind == "crowded":
                self.tell("stored", self.party.store[collecting.newcomer_of(self, task)].unit.id)
            case verb if verb in _ANSWERS:
                _ANSWERS[verb](self, task, choice)
        self.advance()
        return self.notices

    def _why_illegal(self, choice: Choice) -> str:
        is_buying = self.decision and self.decision.kind == "shop" and getattr(choice, "verb", "") == "buy"
        if is_buying and choice.what in shops.wares(self):
            return f"{self.world.name_of(choice.what)}: {shops.why_not_buy(self, choice.what)}"
        return f"{choice!r} is not an option now"

    def advance(self) -> None:
        """To the next decision."""
        steps = 0
        while self.result is None and self.tasks[0].kind in _AUTOMATIC:
            task = self.tasks.pop(0)
            _AUTOMATIC[task.kind](self, task)
            if (steps := steps + (task.kind in ("scene", "enter"))) > limits.STORY_STEPS:
                where = task.what if task.kind == "scene" else f"encounters.{task.what}"
                raise RuleError(
                    f"{where}: the story went on for {limits.STORY_STEPS:,} steps with no choice; it is in a loop"
                )

    def _equip(self, choice: Choice) -> None:
        wearer = self.party.team[choice.who]
        old = wearer.worn(self.world.gear[choice.what].slot)
        wearer.equip(choice.what)
        self.tell("equipped", choice.what, choice.who)
        refit(self, wearer, old.id if old else None, choice.what)
