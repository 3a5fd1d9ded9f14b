"""A map as text: drawn in characters for the terminal, or described in sentences for a screen reader."""

from collections import Counter
from itertools import groupby

from duelkit.support.language import tr
from duelkit.ui.shell.screens import Landmark, MapView, Menu

_MAP_COLUMNS = 66
_LINE_COLUMNS = _MAP_COLUMNS + 12  # with room for a label that is centred on the right edge
_MAX_NAME_LETTERS = 9
_MIN_SLANT_COLUMNS = 4  # a road that shifts sideways by less than this is drawn upright


def map_in_words(map_view: MapView) -> list[str]:
    """Describe where the party's own place leads, and each place ahead of it, in one line each."""
    names = _distinct_names(map_view)
    lines = []
    for name, landmark in zip(names, map_view.landmarks, strict=True):
        destinations = [names[road] for road in landmark.roads if road not in landmark.closed_roads]
        if not destinations or landmark.state not in ("here", "ahead"):
            continue
        line = tr("{place} leads to {places}.", place=name, places=", ".join(destinations))
        if landmark.state == "here":
            line = tr("You are at {place}.", place=name) + " " + line
        lines.append(line)
    return lines


def _distinct_names(map_view: MapView) -> list[str]:
    """Name each landmark. On a generated map many share a name, so they get a floor and a letter: "Shop 3b"."""
    if not map_view.floor_count:
        return [landmark.name for landmark in map_view.landmarks]
    floor_positions = sorted({landmark.x for landmark in map_view.landmarks})
    named_on_floor: Counter[int] = Counter()
    names = []
    for landmark in map_view.landmarks:
        floor = floor_positions.index(landmark.x) + 1
        letter = chr(ord("a") + named_on_floor[floor])
        named_on_floor[floor] += 1
        names.append(f"{landmark.name} {floor}{letter}")
    return names


def map_in_characters(map_view: MapView, menu: Menu) -> list[str]:
    """Draw the floors ahead, with the last at the top. A stop that can be chosen has its number in the menu.

    A map without floors is described in words instead.
    """
    if not map_view.floor_count:
        return map_in_words(map_view)
    landmarks = map_view.landmarks
    menu_numbers = {item.landmark_index: number for number, item in enumerate(menu.items, start=1)}
    ahead = [index for index, landmark in enumerate(landmarks) if landmark.state == "ahead"]
    lines = []
    for _, group in groupby(ahead, key=lambda index: landmarks[index].x):
        floor = list(group)
        lines.append(_line_of_names(landmarks, floor, menu_numbers))
        lines.append(_line_of_roads(landmarks, floor))
    return [line for line in reversed(lines) if line]


def _line_of_names(landmarks: tuple[Landmark, ...], floor: list[int], menu_numbers: dict[int | None, int]) -> str:
    """Draw the names of the landmarks whose indexes are in `floor`, each centred on its position."""
    cells = [" "] * _LINE_COLUMNS
    for index in floor:
        label = landmarks[index].name[:_MAX_NAME_LETTERS]
        if index in menu_numbers:
            label = f"{menu_numbers[index]}:{label}"
        start = max(0, _column_at(landmarks[index].y) - len(label) // 2)
        cells[start : start + len(label)] = label
    return "".join(cells).rstrip()


def _line_of_roads(landmarks: tuple[Landmark, ...], floor: list[int]) -> str:
    """Draw the roads that lead up from the landmarks whose indexes are in `floor`, as one character each."""
    cells = [" "] * _LINE_COLUMNS
    for index in floor:
        origin = landmarks[index]
        for road in origin.roads:
            destination = landmarks[road]
            midpoint = (origin.y + destination.y) / 2
            cells[_column_at(midpoint)] = _road_character(origin, destination)
    return "".join(cells).rstrip()


def _road_character(origin: Landmark, destination: Landmark) -> str:
    """Return the stroke that draws a road in a text map, by which way it slants."""
    shift = _column_at(destination.y) - _column_at(origin.y)
    if abs(shift) < _MIN_SLANT_COLUMNS:
        return "|"
    return "/" if shift > 0 else "\\"


def _column_at(y: float) -> int:
    """Return the column for a landmark's `y`. The map is turned on its side, so that the floors run upwards."""
    return round(y * _MAP_COLUMNS)
