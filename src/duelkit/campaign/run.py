"""One playthrough: exactly one pending decision, or a result."""

from duelkit.campaign import road, spoils
from duelkit.campaign.camp import treatments
from duelkit.campaign.choices import CONCLUDE, SKIP, Choice, Notice, Task
from duelkit.campaign.party import Classes
from duelkit.campaign.progress import Progress
from duelkit.campaign.refitting import refit
from duelkit.campaign.world import World
from duelkit.engine.base.errors import IllegalChoice
from duelkit.engine.definitions.scenarios import Member

# Tasks that need nobody to choose. One that turns out to need a choice puts a decision in its place.
_AUTOMATIC = {
    "onward": road.offer_paths,
    "enter": road.enter,
    "leave": road.leave,
    "grow": spoils.grow,
    "learn": spoils.learn,
    "find": spoils.find,
    "recruit": spoils.recruit,
    "offer": spoils.offer_rewards,
}


class Run(Progress):
    """Answer `decision` with one of `options`. While it is a battle, play `battle` to its end and then `CONCLUDE`."""

    @classmethod
    def begin(cls, world: World, seed: int = 0, events: bool = True, classes: Classes | None = None) -> "Run":
        run, campaign = cls(world, seed, events, classes), world.campaign
        for member in campaign.party:
            run.enlist(member)
        starts = {name: p.start for name, p in world.rules.book.pools.items() if p.owner == "side" and p.start}
        for thing, count in (starts | campaign.inventory).items():
            run.party.inventory.keep(thing, count)
        run.say(campaign.intro)
        run.tasks = [Task("onward", options=campaign.start)]
        if campaign.starters:
            run.next(Task("starter"))
        run._advance()
        return run

    def options(self) -> list[Choice]:
        if (task := self.decision) is None:
            return []
        team, everyone = self.party.team, range(len(self.party.team))
        match task.kind:
            case "starter":
                return [Choice("start", unit) for unit in self.world.campaign.starters]
            case "path":
                uses = [Choice("use", found.item, found.who) for found in treatments(self.party)]
                leads = [Choice("lead", who=who) for who in everyone if who and team[who].standing]
                return [*(Choice("go", name) for name in task.options), *uses, *self._outfits(), *leads]
            case "battle":
                return [CONCLUDE] if self.battle and self.battle.outcome else self._outfits()
            case "reward":
                return [Choice("take", offer) for offer in task.options]
            case "teach":
                pupils = (who for who in everyone if all(known.id != task.what for known in team[who].actions))
                return [*(Choice("teach", task.what, who) for who in pupils), SKIP]
            case "forget":
                return [*(Choice("forget", action.id, task.who) for action in team[task.who].actions), SKIP]
            case "dismiss":
                return [*(Choice("dismiss", task.what, who) for who in everyone), SKIP]
            case "gear":
                return [*(Choice("equip", task.what, who) for who in everyone), SKIP]
            case "shop":
                return [*(Choice("buy", t) for t in self.encounter.shop if not self.why_not_buy(t)), SKIP]
        return [Choice("endless"), Choice("retire")]

    def _outfits(self) -> list[Choice]:
        spare = self.party.inventory.gear
        return [Choice("equip", piece.id, who) for piece in spare for who in range(len(self.party.team))]

    def choose(self, choice: Choice) -> list[Notice]:
        """Raises `IllegalChoice`, and changes nothing, unless the choice is one of `options()`."""
        is_open_path = (
            getattr(choice, "verb", "") == "go" and self.decision and self.decision.kind == "path"
        )  # spares trying each item
        if not (is_open_path and choice.what in self.tasks[0].options) and choice not in self.options():
            raise IllegalChoice(self._why_illegal(choice))
        self.notices, task, team = [], self.tasks[0], self.party.team
        stays = choice.verb in ("use", "lead", "buy") or (choice.verb == "equip" and task.kind != "gear")
        if not stays:
            del self.tasks[0]
        match choice.verb:
            case "start":
                self.enlist(Member(unit=choice.what))
            case "go":
                self.next(Task("enter", choice.what))
            case "conclude":
                road.conclude(self)
            case "endless":
                self.depth = 0
                self.next(Task("onward"))
            case "retire":
                self.result = "won"
            case "lead":
                self.party.team = [team[choice.who], *team[: choice.who], *team[choice.who + 1 :]]
            case "equip":
                self._equip(choice)
            case "use" | "buy" | "take" | "teach" | "forget" | "dismiss":
                spoils.ANSWERS[choice.verb](self, task, choice)
        self._advance()
        return self.notices

    def why_not_buy(self, thing: str) -> str:
        price, money = self.encounter.shop[thing], self.world.rules.pools[self.world.campaign.currency or ""]
        if price > self.money:
            return f"It costs {money.counted(price)}, and you have {f'{self.money:g}' if self.money else 'none'}."
        return "" if self.party.inventory.has_room_for(thing) else "You cannot carry any more."

    def _why_illegal(self, choice: Choice) -> str:
        if self.decision and self.decision.kind == "shop" and getattr(choice, "what", "") in self.encounter.shop:
            return f"{self.world.name_of(choice.what)}: {self.why_not_buy(choice.what)}"
        return f"{choice!r} is not an option now"

    def _advance(self) -> None:
        while self.result is None and self.tasks[0].kind in _AUTOMATIC:
            task = self.tasks.pop(0)
            _AUTOMATIC[task.kind](self, task)

    def _equip(self, choice: Choice) -> None:
        wearer = self.party.team[choice.who]
        old = wearer.worn(self.world.gear[choice.what].slot)
        wearer.equip(choice.what)
        self.notices.append(Notice("equipped", choice.what, choice.who))
        refit(self, wearer, old.id if old else None, choice.what)
