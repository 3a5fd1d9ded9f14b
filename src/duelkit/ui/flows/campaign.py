"""A run on screen, for any pack with a campaign."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

from duelkit.campaign.choices import CONCLUDE, SKIP, Choice, Notice, Task
from duelkit.campaign.run import Run
from duelkit.campaign.stored import StoredRun, store
from duelkit.engine.base.events import Event
from duelkit.engine.base.requests import Option
from duelkit.engine.play.battle import Battle
from duelkit.packs import Pack
from duelkit.ui.flows import describing
from duelkit.ui.flows.battle import battle_place, fight, help_page
from duelkit.ui.flows.describing import art_of
from duelkit.ui.flows.saving import Keeper
from duelkit.ui.narration.board import health_text
from duelkit.ui.narration.narrator import fill
from duelkit.ui.shell.pause import pause_menu
from duelkit.ui.shell.screens import BACK, Figure, Flow, Item, Menu, Screen
from duelkit.ui.shell.session import Session
from duelkit.wording import counted

RunKeeper = Keeper[StoredRun, Run]


class RunFlow:
    """Also the `Bout` of the run's battles, so that every choice in them is saved."""

    def __init__(self, session: Session, pack: Pack, run: Run, keeper: RunKeeper, on_end: Callable[[], None]) -> None:
        self.session, self.pack, self.run, self.keeper, self.on_end = session, pack, run, keeper, on_end

    @property
    def battle(self) -> Battle:
        assert self.run.battle is not None
        return self.run.battle

    def choose(self, option: Option) -> list[Event]:
        happened = self.battle.choose(option)
        self._save()
        return happened

    def _save(self) -> None:
        self.keeper.save(None if self.run.result else store(self.run))

    def play(self) -> Flow[None]:
        self._save()
        yield from self._tell(self.run.notices)
        while (task := self.run.decision) is not None:
            if choice := (yield from self._decide(task)):
                yield from self._make(choice)

    def _make(self, choice: Choice) -> Flow[None]:
        before = self._place()
        notices = self.run.choose(choice)
        if self.run.result is not None:
            self.on_end()  # before the save goes, and before any screen at which the player could quit
        self._save()
        yield from self._tell(notices, before if choice == CONCLUDE else None)

    def _place(self) -> Screen:
        run, pack = self.run, self.pack
        status = [counted(run.wins, "win")] if run.wins else []
        if len(run.party.team) == 1:
            hero = run.party.team[0]
            status += [f"Level {hero.level}", f"Health {health_text(hero.hp, hero.max_hp)}"]
        if currency := run.world.campaign.currency:
            status.append(pack.rules.pools[currency].counted(run.money))
        tune = "map" if "map" in pack.tunes else "title"
        backdrop = run.encounter.backdrop or pack.look.backdrop
        return Screen(pack=pack, backdrop=backdrop, tune=tune, status=" · ".join(status) if run.party.team else "")

    def _party_figures(self, pose: str = "idle") -> tuple[Figure, ...]:
        arts = [(art_of(m.unit), pose if m.standing else "faint") for m in self.run.party.team[:4]]
        arts = [(self.run.party.art, pose), *arts] if self.run.party.art else arts
        return tuple(Figure(art, (index + 1) / (len(arts) + 1), pose) for index, (art, pose) in enumerate(arts))

    def _tell(self, notices: Iterable[Notice], place: Screen | None = None) -> Flow[None]:
        place = replace(place or self._place(), status="")
        for notice, following in zip_longest(told := list(notices), told[1:]):
            if following and notice.kind == following.kind == "level" and notice.who == following.who:
                continue  # several levels in a row are one piece of news
            if screen := self._notice_screen(notice, place):
                yield screen

    def _notice_screen(self, notice: Notice, place: Screen) -> Screen | None:
        run, pack = self.run, self.pack
        if (speech := notice.speech) is not None:
            encounter = run.encounter
            figures = self._party_figures("cheer" if speech in run.world.campaign.victory else "idle")
            if speech.who:
                foe = next((art_of(pack.units[m.unit]) for m in encounter.team if m.unit), "")
                figures = (figures[0]._replace(x=0.27), Figure(speech.art or encounter.art or foe, 0.73, "talk"))
            text = fill(speech.say, {"hero": run.party.name})
            return replace(place, figures=tuple(f for f in figures if f.art), speaker=speech.who, text=text)
        member = run.party.team[notice.who] if notice.who >= 0 else None
        name, alone = (
            (member.name, (Figure(art_of(member.unit), 0.5, "cheer"),)) if member else ("", self._party_figures())
        )
        place = replace(place, figures=alone, brief=True)
        match notice.kind:
            case "experience":
                return replace(
                    place,
                    figures=self._party_figures("cheer"),
                    text=f"You gain {notice.amount:g} experience.",
                    jingle="win",
                )
            case "level":
                healed = "Health is restored." if run.world.campaign.level_up == "heal" else ""
                return replace(
                    place,
                    banner=f"Level {notice.amount:g}",
                    text=f"{name} grew to level {notice.amount:g}!",
                    detail=healed,
                    jingle="level",
                )
            case "learned" | "forgot":
                return replace(place, text=f"{name} {notice.kind} {pack.actions[notice.what].name}.")
            case "found" if run.decision is None or run.decision.kind != "shop":
                thing, pools = run.world.name_of(notice.what), pack.rules.pools
                text = f"You find: {thing}." if notice.amount == 1 else f"You get {notice.amount:g} x {thing}."
                text = (
                    f"You get {pools[notice.what].counted(notice.amount)}."
                    if notice.what in pack.rules.book.pools
                    else text
                )
                return replace(place, figures=(Figure(notice.what, 0.5, "prize"),), text=text, jingle="pickup")
            case "full":
                return replace(place, text=f"You cannot carry any more: {run.world.name_of(notice.what)}.")
            case "joined":
                return replace(place, text=f"{name} joins the team!", jingle="level")
            case "rested":
                return replace(place, text="You rest, and feel much better.", jingle="heal")
            case "equipped" if run.battle is None:
                return replace(place, text=f"{name} equips the {run.world.name_of(notice.what)}.")
            case "used":
                gain = (
                    f"{'regains' if notice.amount > 0 else 'loses'} {abs(notice.amount):g} health"
                    if notice.amount
                    else "feels better"
                )
                return replace(place, text=f"{name} {gain}.", jingle="heal")
        return None

    def _menu(self, title: str, text: str, items: Sequence[Item], style: str = "cards", cursor: int = 0) -> Screen:
        menu = Menu(tuple(items), "cards" if style == "cards" else "list", min(cursor, len(items) - 1))
        return replace(self._place(), title=title, text=text, menu=menu)

    def _members(self, choices: Iterable[Choice]) -> list[Item]:
        return [describing.member_item(self.pack, self.run.party.team[c.who], c) for c in choices if c != SKIP]

    def _decide(self, task: Task) -> Flow[Choice | None]:
        run, pack = self.run, self.pack
        if task.kind in ("battle", "path", "shop"):
            return (yield from {"battle": self._fight, "path": self._camp, "shop": self._shop}[task.kind]())
        options = run.options()
        match task.kind:
            case "starter":
                items = [describing.unit_item(pack, c.what, c, run.world.campaign.level) for c in options]
                screen = self._menu("Choose your partner", "", items)
            case "reward":
                screen = self._menu(
                    "Choose a reward", "", [describing.offer_item(pack, run, c.what, c) for c in options]
                )
            case "teach":
                title = f"Who learns {pack.actions[task.what].name}?"
                screen = self._menu(title, "", [*self._members(options), Item("Nobody", SKIP)])
            case "forget":
                new = describing.action_item(pack, task.what, SKIP)
                items = [describing.action_item(pack, c.what, c) for c in options[:-1]]
                art = art_of(run.party.team[task.who].unit)
                items = [replace(item, label=f"Forget {item.label}", art=art) for item in items]
                title = f"{run.party.team[task.who].name} can learn {new.label}"
                text = f"{new.label}: {'. '.join(new.detail)}"
                screen = self._menu(title, text, [*items, replace(new, label=f"Skip {new.label}", art=art)], "list")
            case "dismiss":
                title = f"Who makes room for {pack.units[task.what].name}?"
                screen = self._menu(title, "", [*self._members(options), Item("Nobody", SKIP)])
            case "gear":
                piece = run.world.gear[task.what]
                wear = [self._outfit_item(choice) for choice in options[:-1]]
                keep = Item("Keep it for later", SKIP, detail=("It goes in your inventory.",), art=piece.id)
                screen = self._menu(f"Equip the {piece.name}?", "", [*wear, keep], "list")
            case _:
                items = [Item("Go on, endlessly", options[0]), Item("Retire", options[1])]
                text = "The enemies only get stronger from here."
                screen = replace(
                    self._place(),
                    banner="Victory!",
                    figures=self._party_figures("cheer"),
                    text=text,
                    menu=Menu(tuple(items)),
                )
        choice: Choice = yield screen
        return choice

    def _outfit_item(self, choice: Choice) -> Item:
        member, piece = self.run.party.team[choice.who], self.run.world.gear[choice.what]
        item, old = describing.gear_item(self.pack, self.run, member, piece, choice), member.worn(piece.slot)
        label = f"Equip {piece.name}" + (f" on {member.name}" if len(self.run.party.team) > 1 else "")
        return replace(item, label=label, note=f"for {old.name}" if old else "")

    def _fight(self) -> Flow[Choice]:
        encounter = self.run.encounter

        def extras(here: Screen) -> list[Item]:
            has_gear = self.run.party.inventory.gear or any(member.gear for member in self.run.party.team)
            bag = Item("Inventory", self._bag, detail=("See and change your gear. Costs no turn.",))
            return [bag] if has_gear else []

        place = battle_place(self.pack, encounter.backdrop, encounter.tune)
        yield from fight(self.session, self.pack, self, self.run.agents(), place, extras, encounter.opening or None)
        return CONCLUDE

    def _camp(self) -> Flow[Choice | None]:
        run = self.run
        while run.result is None:
            items = [describing.encounter_item(self.pack, run, c.what, c) for c in run.options() if c.verb == "go"]
            title = "Choose your path" if len(items) > 1 else "Next on the road"
            if len(run.party.team) > 1:
                items.append(Item("Team", self._team, detail=("See your team, and choose who leads.",)))
            items.append(Item("Inventory", self._bag, detail=("Use items and change gear.",)))
            if self.pack.text.help:
                items.append(
                    Item("Help", lambda: help_page(self._place(), self.pack.text.help), detail=("The rules.",))
                )
            items.append(Item("Menu", lambda: pause_menu(self.session, self._place()), detail=("The run is saved.",)))
            picked = yield self._menu(title, "", items)
            if isinstance(picked, Choice):
                return picked
            yield from picked()
        return None

    def _team(self) -> Flow[None]:
        while True:
            items = self._members(Choice("lead", who=who) for who in range(len(self.run.party.team)))
            items = [item if item.gauge else replace(item, refusal="Fallen.") for item in items]
            choice = yield self._menu("Who goes first?", "", [*items, BACK])
            if choice is None or choice.who == 0:
                return
            yield from self._make(choice)

    def _bag(self) -> Flow[None]:
        run, pack = self.run, self.pack
        while True:
            options = run.options()
            counts = run.party.inventory.pools | (dict(run.battle.pools[0]) if run.battle else {})
            items = [self._outfit_item(choice) for choice in options if choice.verb == "equip"]
            for thing in (thing for thing, count in counts.items() if count and thing in pack.actions):
                uses = [choice for choice in options if choice.verb == "use" and choice.what == thing]
                refusal = "" if uses else "Use it from the battle menu." if run.battle else "It would do nothing now."
                items.append(replace(describing.thing_item(pack, thing, uses, f"x{counts[thing]:g}"), refusal=refusal))
            for member in run.party.team:
                worn = (describing.gear_item(pack, run, member, piece, piece) for piece in member.gear)
                items += [replace(item, note="worn", refusal=f"{member.name} is using it.") for item in worn]
            picked = yield self._menu("Inventory", "" if items else "You carry nothing.", [*items, BACK], "list")
            if picked is None:
                return
            if isinstance(picked, list):
                picked = (
                    picked[0]
                    if len(run.party.team) == 1
                    else (yield self._menu("On whom?", "", [*self._members(picked), BACK]))
                )
            if picked is not None:
                yield from self._make(picked)
            if run.result:
                return

    def _shop(self) -> Flow[Choice]:
        run, cursor = self.run, 0
        money = run.world.rules.pools[run.world.campaign.currency or ""]
        while run.decision and run.decision.kind == "shop":
            items = []
            for thing, price in run.encounter.shop.items():
                item = describing.thing_item(self.pack, thing, Choice("buy", thing), money.counted(price))
                refusal = run.why_not_buy(thing)
                items.append(replace(item, refusal=refusal, facts=(("You have", str(run.party.inventory[thing])),)))
            choice: Choice = yield self._menu(run.encounter.name, "", [*items, Item("Leave", SKIP)], "list", cursor)
            if choice == SKIP or choice.what in run.world.gear:
                return choice
            cursor = list(run.encounter.shop).index(choice.what)
            yield from self._make(choice)
        return SKIP

    def ending(self) -> Screen:
        won, run = self.run.result == "won", self.run
        finished = won or run.depth is not None
        text = f"{counted(run.wins, 'win')}, and level {run.level}."
        figures = self._party_figures("cheer" if won else "faint")
        banner = "Victory!" if won else "The end of the road" if finished else "Defeat"
        return replace(
            self._place(),
            status="",
            tune="",
            jingle="win" if won else "lose",
            banner=banner,
            figures=figures,
            text=text,
        )
