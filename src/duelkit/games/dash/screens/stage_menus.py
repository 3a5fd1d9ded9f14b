"""The menus from which a stage is chosen: the groups, the stages of one group, and the missions listed under them."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from duelkit.engine.base.errors import Problem
from duelkit.games.dash.catalogue import Catalogue
from duelkit.games.dash.definitions import Mission, Stage, StageGroup, StageRank, Tile
from duelkit.games.dash.earnings import is_mission_done
from duelkit.games.dash.fan_stages import fan_file_paths, fan_folder, read_fan_file
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.screens.common import money_text, wallet_text
from duelkit.games.dash.team import quarry_among
from duelkit.support.language import tr, tr_noop
from duelkit.ui.flows.adventure.menu_items import unit_art
from duelkit.ui.flows.adventure.party_menus import browse
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen, back_item
from duelkit.ui.shell.session import Session

_GROUP_NAMES: dict[StageGroup, str] = {
    "story": tr_noop("Story"),
    "official": tr_noop("Official"),
    "original": tr_noop("Original"),
    "fan": tr_noop("Fan"),
    "challenge": tr_noop("Challenge"),
}
# The groups under "Stages". Story has its own place on the title menu.
_GROUP_DESCRIPTIONS: dict[StageGroup, str] = {
    "official": tr_noop("Classic moments, relived."),
    "original": tr_noop("Side stories that Story leaves out."),
    "fan": tr_noop("Tributes to fan games and animations, and stage files of your own."),
    "challenge": tr_noop("Very hard. Bring your best cards."),
}
_EMPTY_GROUP_ART = "stages"
_RANK_COLOR = "#4b4f8f"
_SHOW_MISSIONS = object()


class StageChoice(NamedTuple):
    """A stage that the player has picked."""

    stage: Stage
    own_tiles: Mapping[str, Tile] | None = None  # those of its file, if it is the player's own


def choose_group(base_screen: Screen, profile: Profile, last_chosen: StageGroup | None) -> Flow[StageGroup | None]:
    """Ask for a group of stages, starting with the cursor on the one last chosen. Returns None to go back."""
    groups = list(_GROUP_DESCRIPTIONS)
    items = [_group_item(profile, group) for group in groups]
    cursor = groups.index(last_chosen) if last_chosen else 0
    menu = Menu((*items, back_item()), "cards", cursor)
    chosen: StageGroup | None = yield replace(base_screen, title=tr("Stages"), menu=menu)
    return chosen


def _group_item(profile: Profile, group: StageGroup) -> Item:
    """A group with a count of its cleared stages, pictured by its last stage."""
    stages = profile.catalogue.stages_in(group)
    cleared = [stage for stage in stages if stage.id in profile.cleared_stages]
    item = Item(
        tr(_GROUP_NAMES[group]),
        group,
        note=tr("{found} of {all}", found=len(cleared), all=len(stages)),
        detail=(tr(_GROUP_DESCRIPTIONS[group]),),
        art=_EMPTY_GROUP_ART,
    )
    if not stages:
        return item
    last_stage_item = _stage_item(profile, stages[-1])
    return replace(item, art=last_stage_item.art, backdrop=last_stage_item.backdrop)


def choose_stage(
    session: Session, base_screen: Screen, profile: Profile, group: StageGroup
) -> Flow[StageChoice | None]:
    """Ask for one of a group's stages, and show the missions on request. Returns None to go back."""
    has_fan_folder = group == "fan" and not session.device.is_browser
    while True:
        picked = yield replace(
            base_screen,
            title=tr(_GROUP_NAMES[group]),
            status=wallet_text(profile),
            text=tr("Stage files go in {fan_folder}", fan_folder=fan_folder()) if has_fan_folder else "",
            menu=_stage_menu(profile, group),
        )
        if picked is not _SHOW_MISSIONS:
            choice: StageChoice | None = picked
            return choice
        yield from _show_missions(base_screen, profile)


def _stage_menu(profile: Profile, group: StageGroup) -> Menu:
    """A group's stages, with the cursor on the first that is still to be cleared. Story's open one by one."""
    items = []
    is_locked = False
    for stage in profile.catalogue.stages_in(group):
        refusal = tr("Clear the stage before it.") if is_locked else ""
        items.append(replace(_stage_item(profile, stage), refusal=refusal))
        is_locked = group == "story" and stage.id not in profile.cleared_stages
    if group == "fan":
        items += _fan_file_items(profile)
    cursor = next((index for index, item in enumerate(items) if not item.note), 0)  # a cleared stage has a note
    if profile.catalogue.missions:
        items.append(Item(tr("Missions"), _SHOW_MISSIONS, detail=(tr("And what each rank takes."),)))
    return Menu((*items, back_item()), "list", cursor)


def _stage_item(profile: Profile, stage: Stage, own_tiles: Mapping[str, Tile] | None = None) -> Item:
    """A stage pictured by its quarry and its zone, with a `StageChoice` as its value."""
    catalogue = profile.catalogue
    return Item(
        stage.name,
        StageChoice(stage, own_tiles),
        note=_best_result_note(profile, stage),
        detail=_stage_description(profile, stage),
        art=unit_art(quarry_among(catalogue, stage.enemies)),
        backdrop=catalogue.zones[stage.zone].backdrop,
        facts=_stage_facts(profile, stage),
    )


def _best_result_note(profile: Profile, stage: Stage) -> str:
    """The player's best rank for a stage, or just that it is cleared; empty if it is not."""
    rank_id = profile.best_ranks.get(stage.id, "")
    if rank := profile.catalogue.ranks.get(rank_id):
        return tr("Rank {name}", name=rank.name)
    return tr("cleared") if stage.id in profile.cleared_stages else ""


def _stage_description(profile: Profile, stage: Stage) -> tuple[str, ...]:
    """A stage's own description, and then a line for any team that it recommends and any egg that is waiting."""
    lines = [stage.description]
    if reference_cards := (*stage.reference, *stage.reference_support):
        names = ", ".join(profile.catalogue.cards[card_id].name for card_id in reference_cards)
        lines.append(tr("Beatable with, once upgraded: {cards}.", cards=names))
    if profile.is_egg_waiting_in(stage):
        lines.append(tr("An egg lies on the track."))
    return tuple(lines)


def _stage_facts(profile: Profile, stage: Stage) -> tuple[tuple[str, str], ...]:
    """Labels and values for a stage's zone, the types that it needs, its turn limit and its red rings."""
    needs = ", ".join(tr(type_id.title()) for type_id in stage.needs) or tr("nothing")
    facts = [(tr("Zone"), profile.catalogue.zones[stage.zone].name), (tr("Needs"), needs)]
    if stage.turn_limit:
        facts.append((tr("Turn limit"), str(stage.turn_limit)))
    if stage.red_rings:
        taken = profile.red_rings_taken.get(stage.id, ())
        facts.append((tr("Red rings found"), tr("{found} of {all}", found=len(taken), all=stage.red_rings)))
    return tuple(facts)


def _fan_file_items(profile: Profile) -> list[Item]:
    """The stages in the player's own files, read afresh. A file with mistakes is listed with them instead."""
    items = []
    for path in fan_file_paths():
        fan_file = read_fan_file(profile.catalogue, path)
        items += [_stage_item(profile, stage, fan_file.tiles) for stage in fan_file.stages]
        if fan_file.problems:
            items.append(_broken_file_item(path, fan_file.problems))
    return items


def _broken_file_item(path: Path, problems: list[Problem]) -> Item:
    """An item that cannot be picked, and lists the mistakes in a stage file."""
    lines = tuple(_describe_problem(problem) for problem in problems)
    return Item(path.name, path, note=tr("broken"), detail=lines, refusal=lines[0])


def _describe_problem(problem: Problem) -> str:
    if problem.key:
        return tr("Line {line}: {key}: {message}", line=problem.line, key=problem.key, message=problem.message)
    return tr("Line {line}: {message}", line=problem.line, message=problem.message)


def _show_missions(base_screen: Screen, profile: Profile) -> Flow[None]:
    """List the missions, with those that are done last, and then what each rank takes and pays."""
    catalogue = profile.catalogue
    missions = sorted(catalogue.missions.values(), key=lambda mission: is_mission_done(profile, mission))
    items = [_mission_item(profile, mission) for mission in missions]
    items += [_rank_item(catalogue, rank) for rank in catalogue.ranks.values()]
    numbered_items = [replace(item, value=index) for index, item in enumerate(items)]
    menu = Menu((*numbered_items, back_item()), "list")
    yield from browse(replace(base_screen, title=tr("Missions"), status=wallet_text(profile), menu=menu))


def _mission_item(profile: Profile, mission: Mission) -> Item:
    """A mission with the player's progress and what it pays."""
    if is_mission_done(profile, mission):
        note = tr("done")
    else:
        wins_since_last_paid = profile.mission_progress[mission.id] % mission.times
        note = tr("{found} of {all}", found=wins_since_last_paid, all=mission.times)
    repetition = tr("It pays every time.") if mission.repeats else ""
    return Item(
        mission.name,
        note=note,
        detail=(mission.description, repetition, tr("Only a win in time counts.")),
        facts=((tr("Pays"), money_text(profile.catalogue, mission.pays)),),
    )


def _rank_item(catalogue: Catalogue, rank: StageRank) -> Item:
    """A rank with what it takes and what it pays."""
    return Item(
        tr("Rank {name}", name=rank.name),
        detail=(rank.description,),
        facts=((tr("Pays"), money_text(catalogue, rank.pays) or tr("nothing")),),
        color=_RANK_COLOR,
    )
