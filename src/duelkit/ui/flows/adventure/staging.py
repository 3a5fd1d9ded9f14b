"""Who stands where in a run's screens: the party on its own, or face to face with someone it is talking to."""

from dataclasses import replace

from duelkit.campaign.definitions import Speech
from duelkit.campaign.notices import MemberView, SceneSetting
from duelkit.campaign.places import Place
from duelkit.campaign.run import Run
from duelkit.packs import Pack
from duelkit.packs.assets.pictures import find_picture, has_picture
from duelkit.support.language import tr
from duelkit.support.wording import split_art_and_gear
from duelkit.ui.flows.adventure.menu_items import drawn_art, unit_art
from duelkit.ui.shell.screens import Figure, Screen, evenly_spaced
from duelkit.ui.shell.tunes import has_tune

_MAX_MEMBERS_SHOWN = 4
_MAX_MEMBERS_SHOWN_WITH_PARTNER = 2

# In a conversation, where the party stands by how many of it are shown. The first is nearest to the stranger.
_PARTY_POSITIONS = {0: (), 1: (0.27,), 2: (0.34, 0.16), 3: (0.39, 0.24, 0.1)}
_MAX_IN_CONVERSATION = max(_PARTY_POSITIONS)
_STRANGER_X = 0.75
_REAR_X = 0.2  # those who stand at this point or further left are drawn smaller
_REAR_SIZE = 0.9


class Staging:
    """Arranges the backdrop and the figures of a run's screens.

    A *stranger* is a speaker from outside the party. The last one to speak stays on screen while others talk, for as
    long as the party is at the same place.
    """

    def __init__(self, pack: Pack, run: Run) -> None:
        self._pack = pack
        self._run = run
        self._last_stranger_art = ""
        self._last_stranger_place = ""

    def background(self, setting: SceneSetting) -> Screen:
        """Return an empty screen with the backdrop and music of where the party is."""
        default_tune = "map" if has_tune(self._pack, "map") else "title"
        backdrop = setting.backdrop or self._pack.look.backdrop
        return Screen(pack=self._pack, backdrop=backdrop, tune=setting.tune or default_tune)

    def party_figures(self, setting: SceneSetting, pose: str = "idle") -> tuple[Figure, ...]:
        """Stand the party in a row across the screen. Those who have fallen lie down, whatever the pose."""
        travellers = self._travellers(setting)
        return tuple(
            Figure(traveller.art, x, pose if traveller.hp else "faint")
            for traveller, x in zip(travellers, evenly_spaced(len(travellers)), strict=True)
        )

    def _travellers(self, setting: SceneSetting) -> list[MemberView]:
        """Return whom to show: the party's trainer and the partner, if they have pictures, and its first members."""
        party = self._run.party
        partner = self._run.world.campaign.partner
        travellers = []
        if party.art:
            travellers.append(MemberView(party.name, party.art, hp=1, max_hp=1))
        if partner and partner.art:
            travellers.append(MemberView(partner.name, partner.art, hp=1, max_hp=1))
        max_members = _MAX_MEMBERS_SHOWN_WITH_PARTNER if partner else _MAX_MEMBERS_SHOWN
        return [*travellers, *setting.party[:max_members]]

    def dialogue_screen(self, speech: Speech, setting: SceneSetting) -> Screen:
        """Return the screen for a line of a scene, with the party on the left and any stranger on the right."""
        place = self._run.world.places[setting.place]
        travellers = self._travellers(setting)
        party_speaker = _find_speaker(travellers, speech)
        if party_speaker:
            speaker_art = party_speaker.art
        else:
            speaker_art = self._outside_speaker_art(speech, place)
            self._remember_stranger(speaker_art, place)

        stranger_art = self._stranger_at(place)
        is_one_of_the_party = any(_without_gear(traveller.art) == stranger_art for traveller in travellers)
        if stranger_art and not is_one_of_the_party:
            stranger = Figure(stranger_art, _STRANGER_X, "talk" if speaker_art == stranger_art else "idle")
            figures = (*_figures_facing_stranger(travellers, party_speaker), stranger)
        else:
            figures = self._figures_without_stranger(setting, place, party_speaker)

        has_portrait = find_picture(self._pack.source, f"portrait:{speaker_art}")
        portrait = f"portrait:{_without_gear(speaker_art)}" if has_portrait else ""
        background = self.background(setting)
        return replace(background, figures=figures, speaker=tr(speech.who), text=speech.say, portrait=portrait)

    def _outside_speaker_art(self, speech: Speech, place: Place) -> str:
        """Return the picture for a speaker who is not among the travellers: the line's own, or else the place's.

        The narrator has none, and nor has a hero who is not shown.
        """
        if speech.art:
            return speech.art
        if not speech.who or tr(speech.who) == self._run.party.name:
            return ""
        return drawn_art(self._pack, place) or self._first_foe_art(place)

    def _first_foe_art(self, place: Place) -> str:
        return next((unit_art(self._pack.units[foe.unit]) for foe in place.foes if foe.unit), "")

    def _remember_stranger(self, art: str, place: Place) -> None:
        """Put a speaker on screen from now on, if it is a unit or someone has drawn it."""
        if not art:
            return
        is_unit = art in self._pack.units or art == self._first_foe_art(place)
        if is_unit or has_picture(self._pack.source, art):
            self._last_stranger_art = art
            self._last_stranger_place = place.id

    def _stranger_at(self, place: Place) -> str:
        """Return the picture of the last stranger to speak here or, before any has, that of the place itself."""
        if self._last_stranger_place == place.id:
            return self._last_stranger_art
        return drawn_art(self._pack, place) if place.has_scene else ""

    def _figures_without_stranger(
        self, setting: SceneSetting, place: Place, speaker: MemberView | None
    ) -> tuple[Figure, ...]:
        """Stand the party in a row. It cheers through the campaign's `victory` lines, and any speaker talks."""
        run = self._run
        has_won_without_ending = run.result == "won" and not run.ending
        is_victory_line = has_won_without_ending and not place.has_scene and bool(run.world.campaign.victory)
        figures = self.party_figures(setting, "cheer" if is_victory_line else "idle")
        if speaker is None or not speaker.hp:
            return figures
        return tuple(figure._replace(pose="talk") if figure.art == speaker.art else figure for figure in figures)


def _find_speaker(travellers: list[MemberView], speech: Speech) -> MemberView | None:
    """Return the traveller who speaks a line, known by picture or by name; or None if somebody else does."""
    if not speech.who:
        return None
    for traveller in travellers:
        if _without_gear(traveller.art) == speech.art or traveller.name == tr(speech.who):
            return traveller
    return None


def _figures_facing_stranger(travellers: list[MemberView], speaker: MemberView | None) -> list[Figure]:
    """Stand the first travellers on the left. A speaker who is further back takes the last of their places."""
    shown = travellers[:_MAX_IN_CONVERSATION]
    if speaker is not None and speaker not in shown:
        shown[-1] = speaker
    figures = []
    for traveller, x in zip(shown, _PARTY_POSITIONS[len(shown)], strict=True):
        pose = "talk" if traveller is speaker else "idle"
        size = 1 if x > _REAR_X else _REAR_SIZE
        figures.append(Figure(traveller.art, x, pose if traveller.hp else "faint", size))
    figures.reverse()  # so that the first is drawn last, on top
    return figures


def _without_gear(art: str) -> str:
    name, _gear = split_art_and_gear(art)
    return name
