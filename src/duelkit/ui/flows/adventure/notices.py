"""A screen for each thing that a run tells: a line of a scene, a find, a level."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

from duelkit.campaign.definitions import Speech
from duelkit.campaign.run import Run
from duelkit.campaign.tasks import MemberView, Notice, Setting
from duelkit.packs import Pack
from duelkit.packs.assets.pictures import has_picture, picture_file
from duelkit.support.language import tr
from duelkit.support.wording import fill, undressed
from duelkit.ui.flows.adventure.menu_items import art_of, own_art, thing_art
from duelkit.ui.shell.screens import Figure, Screen
from duelkit.ui.shell.tunes import has_tune

_LEFT = {1: (0.27,), 2: (0.34, 0.16), 3: (0.39, 0.24, 0.1), 4: (0.42, 0.3, 0.19, 0.08)}


class News:
    def __init__(self, pack: Pack, run: Run) -> None:
        self.pack, self.run = pack, run
        self._company = ("", "")  # a place, and who last spoke there: they stay while others talk
        self._sound = ""
        self.is_shopping = False  # what is bought is no news

    def place(self, setting: Setting) -> Screen:
        pack = self.pack
        tune = setting.tune or ("map" if has_tune(pack, "map") else "title")
        return Screen(pack=pack, backdrop=setting.backdrop or pack.look.backdrop, tune=tune)

    def _troupe(self, setting: Setting) -> list[MemberView]:
        trainer = [MemberView(self.run.party.name, self.run.party.art, 1, 1)] if self.run.party.art else []
        if partner := self.run.world.campaign.partner:
            return [
                *trainer,
                *([MemberView(partner.name, partner.art, 1, 1)] if partner.art else []),
                *setting.party[:2],
            ]
        return [*trainer, *setting.party[:4]]

    def line_up(self, setting: Setting, pose: str = "idle") -> tuple[Figure, ...]:
        troupe = self._troupe(setting)
        places = ((index + 1) / (len(troupe) + 1) for index in range(len(troupe)))
        return tuple(Figure(one.art, x, pose if one.hp else "faint") for one, x in zip(troupe, places, strict=True))

    def spoken(self, speech: Speech, setting: Setting) -> Screen:
        """The party on the left, and whoever it is talking with on the right: never one of its own."""
        pack, place, troupe = self.pack, self.run.world.encounters[setting.place], self._troupe(setting)
        who = tr(speech.who)
        speakers = (one for one in troupe if undressed(one.art)[0] == speech.art or one.name == who)
        own = next(speakers, None) if speech.who else None
        foe = next((art_of(pack.units[member.unit]) for member in place.team if member.unit), "")
        art = (
            own.art
            if own
            else speech.art or ((own_art(pack, place) or foe) if speech.who and who != self.run.party.name else "")
        )
        if art and not own and (has_picture(pack.source, art) or art == foe or art in pack.units):
            self._company = (place.id, art)
        company = self._company[1] if self._company[0] == place.id else own_art(pack, place) if place.scene else ""
        if company and company not in [undressed(one.art)[0] for one in troupe]:
            shown = troupe[:3] if own is None or own in troupe[:3] else [*troupe[:2], own]
            figures = tuple(
                Figure(one.art, x, "faint" if not one.hp else "talk" if one is own else "idle", 1 if x > 0.2 else 0.9)
                for one, x in reversed(list(zip(shown, _LEFT.get(len(shown), ()), strict=True)))
            )
            figures += (Figure(company, 0.75, "talk" if art == company else "idle"),)
        else:
            is_victory = self.run.result == "won" and not self.run.ending and not place.scene
            figures = self.line_up(setting, "cheer" if is_victory and self.run.world.campaign.victory else "idle")
            figures = tuple(f._replace(pose="talk") if own and f.art == own.art and own.hp else f for f in figures)
        portrait = f"portrait:{undressed(art)[0]}" if picture_file(pack.source, f"portrait:{art}") else ""
        return replace(self.place(setting), figures=figures, speaker=who, text=speech.say, portrait=portrait)

    def screens(self, notices: Iterable[Notice]) -> Iterator[Screen]:
        for notice, following in zip_longest(told := list(notices), told[1:]):
            if following and notice.kind == following.kind == "level" and notice.who == following.who:
                continue  # several levels in a row are one piece of news
            if notice.kind == "sound":
                self._sound = notice.what
            elif screen := self._screen(notice, notice.setting or self.run.setting):
                yield self.sounded(screen)

    def sounded(self, screen: Screen) -> Screen:
        sound, self._sound = self._sound, ""
        return replace(screen, sound=sound) if sound else screen

    def _screen(self, notice: Notice, setting: Setting) -> Screen | None:
        if notice.speech is not None:
            return self.spoken(notice.speech, setting)
        place = replace(self.place(setting), figures=self.line_up(setting), brief=True)
        if notice.who < 0:
            return self._of_the_party(notice, place, setting)
        member = setting.party[notice.who]
        return self._of_one(notice, replace(place, figures=(Figure(member.art, 0.5, "cheer"),)), member)

    def _of_the_party(self, notice: Notice, place: Screen, setting: Setting) -> Screen | None:
        pack, world, what = self.pack, self.run.world, notice.what
        prize = replace(place, figures=(Figure(thing_art(pack, what), 0.5, "prize"),), jingle="pickup")
        match notice.kind:
            case "experience":
                text = tr("You gain {amount} experience.", amount=f"{notice.amount:g}")
                return replace(place, figures=self.line_up(setting, "cheer"), text=text, jingle="win")
            case "found" if not self.is_shopping:
                if what in pack.rules.book.pools or notice.amount != 1:
                    return replace(prize, text=tr("You get {things}.", things=world.counted(what, notice.amount)))
                line = tr("{thing} joins the deck.") if what in world.cards else tr("You find: {thing}.")
                about = world.relics[what].description if what in world.relics else ""
                return replace(prize, text=fill(line, {"thing": world.name_of(what)}), detail=about)
            case "taken":
                return replace(place, text=tr("You part with {things}.", things=world.counted(what, notice.amount)))
            case "upgraded":
                better = pack.actions[pack.actions[what].upgrade or ""]
                text = tr("{old} becomes {new}!", old=pack.actions[what].name, new=better.name)
                return replace(prize, text=text, detail=better.description, jingle="level")
            case "full":
                return replace(place, text=tr("You cannot carry any more: {thing}.", thing=world.name_of(what)))
            case "rested":
                return replace(place, text=tr("You rest, and feel much better."), jingle="heal")
            case "stored" | "left":
                line = tr("{name} waits in the store.") if notice.kind == "stored" else tr("{name} leaves the team.")
                unit = pack.units[what]
                return replace(place, figures=(Figure(art_of(unit), 0.5),), text=fill(line, {"name": unit.name}))
            case "unlocked":
                text = pack.rules.book.variables[what].announce
                return replace(place, banner=tr("Unlocked!"), text=text, jingle="level", brief=False)
        return None

    def _of_one(self, notice: Notice, place: Screen, member: MemberView) -> Screen | None:
        pack, name, what, amount = self.pack, member.name, notice.what, f"{abs(notice.amount):g}"
        match notice.kind:
            case "level":
                healed = tr("Health is restored.") if pack.world.campaign.level_up == "heal" else ""
                text = tr("{name} grew to level {level}!", name=name, level=amount)
                return replace(
                    place, banner=tr("Level {level}", level=amount), text=text, detail=healed, jingle="level"
                )
            case "learned":
                return replace(place, text=tr("{name} learned {action}.", name=name, action=pack.actions[what].name))
            case "forgot":
                return replace(place, text=tr("{name} forgot {action}.", name=name, action=pack.actions[what].name))
            case "gained":
                trait = pack.traits[what]
                return replace(
                    place, text=tr("{name} gained {trait}.", name=name, trait=trait.name), detail=trait.description
                )
            case "joined":
                return replace(place, text=tr("{name} joins the team!", name=name), jingle="level")
            case "evolving":
                figures = (Figure(member.art, 0.5, "change", other=art_of(pack.units[what])),)
                return replace(
                    place, figures=figures, text=tr("Something is happening to {name}...", name=name), brief=False
                )
            case "evolved":
                text = tr("{old} becomes {new}!", old=what, new=name)
                return replace(place, banner=name, text=text, jingle="level", brief=False)
            case "equipped" if self.run.battle is None:
                return replace(place, text=tr("{name} equips the {thing}.", name=name, thing=pack.world.name_of(what)))
            case "health" if notice.amount < 0:
                text = tr("{name} loses {amount} health.", name=name, amount=amount)
                return replace(place, figures=(Figure(member.art, 0.5, "hurt"),), text=text, jingle="hit")
            case "health":
                text = tr("{name} regains {amount} health.") if notice.amount else tr("{name} feels better.")
                return replace(place, text=fill(text, {"name": name, "amount": amount}), jingle="heal")
        return None
