"""A screen for each notice, which is something that a run has to tell: a line of a scene, a find, a new level."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from duelkit.campaign.notices import MemberView, Notice, SceneSetting
from duelkit.campaign.run import Run
from duelkit.packs import Pack
from duelkit.support.language import tr
from duelkit.ui.flows.adventure.menu_items import thing_art, unit_art
from duelkit.ui.flows.adventure.staging import Staging
from duelkit.ui.shell.screens import Figure, Flow, Screen


class NoticeScreens:
    """Turns a run's notices into screens."""

    def __init__(self, pack: Pack, run: Run, staging: Staging) -> None:
        self._pack = pack
        self._run = run
        self._staging = staging
        self._pending_sound = ""  # a scene's sound has no screen of its own, and is played with the next

    def show(self, notices: Sequence[Notice], *, after_purchase: bool) -> Flow[None]:
        """Show the notices in turn. After a purchase, the player is not told again what they have bought."""
        for notice, following in zip_longest(notices, notices[1:]):
            is_purchase = after_purchase and notice.kind == "found"
            if is_purchase or _is_followed_by_another_level(notice, following):
                continue
            if notice.kind == "sound":
                self._pending_sound = notice.what
            elif screen := self._screen_for(notice):
                yield self.attach_pending_sound(screen)

    def attach_pending_sound(self, screen: Screen) -> Screen:
        """Return the screen with the sound that is waiting to be played, if any. That sound then waits no longer."""
        sound = self._pending_sound
        self._pending_sound = ""
        return replace(screen, sound=sound) if sound else screen

    def _screen_for(self, notice: Notice) -> Screen | None:
        """Return the screen for a notice, or None if it is not worth one."""
        setting = notice.setting or self._run.setting
        if notice.speech is not None:
            return self._staging.dialogue_screen(notice.speech, setting)
        background = replace(self._staging.background(setting), auto_advances=True)
        is_about_whole_party = notice.who < 0
        if is_about_whole_party:
            return self._party_screen(notice, background, setting)
        return self._member_screen(notice, background, setting.party[notice.who])

    # Notices about the whole party

    def _party_screen(self, notice: Notice, background: Screen, setting: SceneSetting) -> Screen | None:
        """Return the screen for a notice about the whole party, or None if its kind has none."""
        world = self._run.world
        screen = replace(background, figures=self._staging.party_figures(setting))
        match notice.kind:
            case "experience":
                text = tr("You gain {amount} experience.", amount=f"{notice.amount:g}")
                return replace(screen, figures=self._staging.party_figures(setting, "cheer"), text=text, jingle="win")
            case "found":
                return self._found_screen(background, notice.what, notice.amount)
            case "taken":
                things = world.describe_amount(notice.what, notice.amount)
                return replace(screen, text=tr("You part with {things}.", things=things))
            case "upgraded":
                return self._upgrade_screen(background, notice.what)
            case "full":
                return replace(screen, text=tr("You cannot carry any more: {thing}.", thing=world.name_of(notice.what)))
            case "rested":
                return replace(screen, text=tr("You rest, and feel much better."), jingle="heal")
            case "stored":
                unit = self._pack.units[notice.what]
                text = tr("{name} waits in the store.", name=unit.name)
                return replace(screen, figures=_centred(unit_art(unit), "idle"), text=text)
            case "left":
                unit = self._pack.units[notice.what]
                text = tr("{name} leaves the team.", name=unit.name)
                return replace(screen, figures=_centred(unit_art(unit), "idle"), text=text)
            case "unlocked":
                text = self._pack.rules.book.variables[notice.what].announce
                return replace(screen, banner=tr("Unlocked!"), text=text, jingle="level", auto_advances=False)
        return None

    def _found_screen(self, background: Screen, thing_id: str, amount: float) -> Screen:
        """Show something that the party has gained: an amount of a pool, a card, a relic, an item or gear."""
        world = self._run.world
        screen = replace(background, figures=_centred(thing_art(self._pack, thing_id), "prize"), jingle="pickup")
        if thing_id in self._pack.rules.book.pools or amount != 1:
            return replace(screen, text=tr("You get {things}.", things=world.describe_amount(thing_id, amount)))
        if thing_id in world.cards:
            text = tr("{thing} joins the deck.", thing=world.name_of(thing_id))
        else:
            text = tr("You find: {thing}.", thing=world.name_of(thing_id))
        detail = world.relics[thing_id].description if thing_id in world.relics else ""
        return replace(screen, text=text, detail=detail)

    def _upgrade_screen(self, background: Screen, card_id: str) -> Screen:
        """Show that a card has become its upgrade."""
        card = self._pack.actions[card_id]
        upgrade = self._pack.actions[card.upgrade or ""]
        return replace(
            background,
            figures=_centred(thing_art(self._pack, card_id), "prize"),
            text=tr("{old} becomes {new}!", old=card.name, new=upgrade.name),
            detail=upgrade.description,
            jingle="level",
        )

    # Notices about one member

    def _member_screen(self, notice: Notice, background: Screen, member: MemberView) -> Screen | None:
        """Return the screen for a notice about one member, who is shown alone; or None if its kind has none."""
        pack = self._pack
        screen = replace(background, figures=_centred(member.art, "cheer"))
        match notice.kind:
            case "level":
                return self._level_screen(screen, member, level=f"{notice.amount:g}")
            case "learned":
                action_name = pack.actions[notice.what].name
                return replace(screen, text=tr("{name} learned {action}.", name=member.name, action=action_name))
            case "forgot":
                action_name = pack.actions[notice.what].name
                return replace(screen, text=tr("{name} forgot {action}.", name=member.name, action=action_name))
            case "gained":
                trait = pack.traits[notice.what]
                text = tr("{name} gained {trait}.", name=member.name, trait=trait.name)
                return replace(screen, text=text, detail=trait.description)
            case "joined":
                return replace(screen, text=tr("{name} joins the team!", name=member.name), jingle="level")
            case "evolving":
                figures = _centred(member.art, "change", changing_into=unit_art(pack.units[notice.what]))
                text = tr("Something is happening to {name}...", name=member.name)
                return replace(screen, figures=figures, text=text, auto_advances=False)
            case "evolved":  # here `what` is the member's old name
                text = tr("{old} becomes {new}!", old=notice.what, new=member.name)
                return replace(screen, banner=member.name, text=text, jingle="level", auto_advances=False)
            case "equipped" if self._run.battle is None:
                gear_name = pack.world.name_of(notice.what)
                return replace(screen, text=tr("{name} equips the {thing}.", name=member.name, thing=gear_name))
            case "health":
                return _health_screen(screen, member, change=notice.amount)
        return None

    def _level_screen(self, screen: Screen, member: MemberView, level: str) -> Screen:
        restores_health = self._pack.world.campaign.level_up == "heal"
        return replace(
            screen,
            banner=tr("Level {level}", level=level),
            text=tr("{name} grew to level {level}!", name=member.name, level=level),
            detail=tr("Health is restored.") if restores_health else "",
            jingle="level",
        )


def _health_screen(screen: Screen, member: MemberView, change: float) -> Screen:
    """Show that a member was hurt or healed. With no change, something else about them was cured."""
    amount = f"{abs(change):g}"
    if change < 0:
        text = tr("{name} loses {amount} health.", name=member.name, amount=amount)
        return replace(screen, figures=_centred(member.art, "hurt"), text=text, jingle="hit")
    if change > 0:
        return replace(
            screen, text=tr("{name} regains {amount} health.", name=member.name, amount=amount), jingle="heal"
        )
    return replace(screen, text=tr("{name} feels better.", name=member.name), jingle="heal")


def _is_followed_by_another_level(notice: Notice, following: Notice | None) -> bool:
    """Whether a member gains several levels in a row here, of which only the last is announced."""
    if following is None:
        return False
    return notice.kind == "level" and following.kind == "level" and notice.who == following.who


def _centred(art: str, pose: str, changing_into: str = "") -> tuple[Figure, ...]:
    """Return the figures of a screen that shows one picture in its middle."""
    return (Figure(art, x=0.5, pose=pose, changing_into=changing_into),)
