"""A map in characters for the terminal, and in words for a screen reader."""

from itertools import groupby

from duelkit.support.language import tr
from duelkit.ui.shell.screens import MapView, Menu

_COLUMNS = 66


def map_in_words(atlas: MapView) -> list[str]:
    """Where each place ahead leads."""
    marks = atlas.landmarks
    floors = sorted({mark.x for mark in marks})
    names = [
        f"{mark.name} {floors.index(mark.x) + 1}{chr(97 + sum(o.x == mark.x for o in marks[:index]))}"
        if atlas.floors
        else mark.name
        for index, mark in enumerate(marks)
    ]
    return [
        (tr("You are at {place}.", place=name) + " " if mark.state == "here" else "")
        + tr(
            "{place} leads to {places}.",
            place=name,
            places=", ".join(names[road] for road in mark.roads if road not in mark.closed),
        )
        for name, mark in zip(names, marks, strict=True)
        if len(mark.roads) > len(mark.closed) and mark.state in ("here", "ahead")
    ]


def map_in_characters(atlas: MapView, menu: Menu) -> list[str]:
    """The floors ahead, the last at the top. A stop that can be chosen has its number."""
    if not atlas.floors:
        return map_in_words(atlas)
    marks, numbers = atlas.landmarks, {item.stop: number for number, item in enumerate(menu.items, start=1)}
    ahead = [index for index, mark in enumerate(marks) if mark.state == "ahead"]
    lines = []
    for _, floor in groupby(ahead, key=lambda index: marks[index].x):
        names, roads = [" "] * (_COLUMNS + 12), [" "] * (_COLUMNS + 12)
        for index in floor:
            mark, label = marks[index], (f"{numbers[index]}:" if index in numbers else "") + marks[index].name[:9]
            start = max(0, round(mark.y * _COLUMNS) - len(label) // 2)
            names[start : start + len(label)] = label
            for other in (marks[road] for road in mark.roads):
                lean = round(other.y * _COLUMNS) - round(mark.y * _COLUMNS)
                roads[round((mark.y + other.y) / 2 * _COLUMNS)] = "|" if abs(lean) < 4 else "/" if lean > 0 else "\\"
        lines += ["".join(names).rstrip(), "".join(roads).rstrip()]
    return [line for line in reversed(lines) if line]
