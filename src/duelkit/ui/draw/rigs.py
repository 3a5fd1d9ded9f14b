"""Generates a rig, and poses one by turning its parts about their pivots."""

import colorsys
import math
import re
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree
from zlib import crc32

from duelkit.packs.assets.pictures import built_in_rigs

BATTLE_POSES = ("windup", "attack", "hurt", "faint", "cheer0", "cheer1")
FEET = 0.85  # how far down its box a rig's feet are
_IDLE = {
    "head": 2.5,
    "tail": -8,
    "arm_near": -6,
    "arm_far": 5,
    "wing_near": 16,
    "wing_far": -16,
    "cape": 5,
    "ear_near": -4,
    "ear_far": 4,
}
_PARTS = ("arm_near", "arm_far", "head", "tail", "leg_near", "leg_far", "wing_near", "wing_far", "ear_near", "ear_far")
_ANGLES = {
    "windup": (28, 20, -7, -10, 0, 0, -18, 18, 0, 0),
    "attack": (-55, -30, 6, 14, 14, -14, 22, -22, 0, 0),
    "hurt": (22, -22, -11, 12, 0, -12, 0, 0, -12, -12),
    "faint": (25, 25, 12, -14, 0, 0, -22, 22, -16, -16),
    "cheer": (-58, -50, -6, 12, 0, 0, 22, -22, 0, 0),
    "talk": (-16, 0, -3, 0, 0, 0, 0, 0, 0, 0),
}
_POSES = {pose: dict(zip(_PARTS, angles, strict=True)) for pose, angles in _ANGLES.items()}
_RUNNING = ("run", "leap")
_SLIDING = "translate(150 214) scale(1 .8) rotate(-68) scale(.9) translate(-128 -160)"  # on its side, feet first
_LEAN = {"windup": -4, "attack": 5, "hurt": -7, "faint": 9}
_CUT = "duelkit-cut-{}-"
_UNSAFE = str.maketrans("", "", '"<&')
# The colours that the built-in rigs are drawn in, and that a generated picture replaces.
_PLAIN_COLORS = re.compile("#4f8fe0|#3560b0|#9cc8ff|#2f529a|#14224a|#ffb030", re.IGNORECASE)


@lru_cache(maxsize=32)
def generated(art: str) -> bytes:
    """A built-in rig, with its shape and its hue both chosen by the name."""
    number, shapes = crc32(art.encode()), built_in_rigs()
    monsters = [path for path in shapes if path.stem != "person"]  # a person must be asked for
    shape = next((path for path in shapes if path.stem in art), monsters[number % len(monsters)])

    def recolor(match: re.Match[str]) -> str:
        hue, light, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in bytes.fromhex(match[0][1:])))
        turned = colorsys.hls_to_rgb((hue + (number >> 8) % 12 / 12) % 1, light, saturation * 0.9)
        return "#" + bytes(round(channel * 255) for channel in turned).hex()

    return _PLAIN_COLORS.sub(recolor, shape.read_text(encoding="utf-8")).encode()


def is_rig(svg: bytes) -> bool:
    return b"data-pivot" in svg


def _stride(label: str, pivot: str, pose: str, frame: int) -> str:
    """A rig seen from behind runs by shortening each leg in turn, and kicking up its sole."""
    side = -1 if label.endswith("left") else 1
    swing = math.sin(math.tau * (frame + 0.5) / 6) if pose == "run" else side
    if not label.startswith(("leg_", "shin_")):
        angle = {"arm": -side * 12 + 22 * swing if pose == "run" else -side * 55, "tai": 14 * swing}.get(label[:3], 0)
        return f"rotate({angle:g} {pivot})"
    kick, y = max(0, side * swing), float(pivot.replace(",", " ").split()[-1])
    squash = 1 - 0.4 * kick if label.startswith("leg_") else -1 if kick > 0.7 else 1 - 0.6 * kick
    return f"translate(0 {y:g}) scale(1 {squash:g}) translate(0 {-y:g})"


class _Skeleton(NamedTuple):
    """A rig written out once, and cut at each value that a pose sets. `parts` are the attributes beside each cut."""

    pieces: list[bytes]
    parts: list[dict[str, str]]
    hovers: bool


def _goes_with(part: ElementTree.Element, gear: frozenset[str]) -> bool:
    needed = part.get("data-with", "").split()
    return gear.isdisjoint(part.get("data-without", "").split()) and not (needed and gear.isdisjoint(needed))


@lru_cache(maxsize=64)
def _skeleton(svg: bytes, gear: frozenset[str]) -> _Skeleton:
    try:
        root = ElementTree.fromstring(svg)
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(str(error)) from None
    whole, parts = ElementTree.Element("g", transform=_CUT.format(0)), [dict[str, str]()]
    for part in root.iter():
        part[:] = [child for child in part if _goes_with(child, gear)]
        part.tag, attributes = part.tag.rpartition("}")[2], dict(part.attrib)
        is_a_face = attributes.get("id") in ("face", "face_hurt") and b'"face_hurt"' in svg
        for key in (*(["display"] if is_a_face else []), *(["transform"] if part.get("data-pivot") else [])):
            part.set(key, _CUT.format(len(parts)))
            parts.append({**attributes, "": key})
    whole.extend(root)
    root[:] = [whole]
    root.set("xmlns", "http://www.w3.org/2000/svg")
    pieces = re.split(_CUT.format(r"(\d+)").encode(), ElementTree.tostring(root))
    return _Skeleton(pieces, parts, root.get("data-motion") == "hover")


def posed(svg: bytes, pose: str, gear: frozenset[str] = frozenset()) -> bytes:
    """`pose` is a name, and for one that loops a frame number. Raises `ValueError` if the SVG is broken."""
    pieces, parts, hovers = _skeleton(svg, gear)
    name, frame = pose.rstrip("0123456789"), int(pose[-1]) if pose[-1].isdigit() else 0
    sway = (0, 0.3, 0.7, 1)[frame] if name == "idle" else frame
    lift = (14 if name == "faint" else -7 * sway) if hovers else -5 * (frame % 3) if name == "run" else 0
    height = 0.86 if name == "faint" else 1 if hovers or name == "run" else 1 - 0.018 * sway
    upright = f"translate(128 {240 + lift:g}) rotate({_LEAN.get(name, 0)}) scale(1 {height:g}) translate(-128 -240)"
    values = [_SLIDING if name == "slide" else upright]
    for part in parts[1:]:
        label, pivot = part.get("id", ""), part.get("data-pivot", "")
        if part[""] == "display":
            is_hurt = name in ("hurt", "faint")
            values.append(("inline" if label == "face_hurt" else "none") if is_hurt else part.get("display", "inline"))
            continue
        angle = float(part.get(f"data-{name}", _POSES.get(name, {}).get(label, 0))) + sway * _IDLE.get(label, 0)
        turn = _stride(label, pivot, name, frame) if name in _RUNNING else f"rotate({angle:g} {pivot})"
        values.append(f"{turn} {part.get('transform', '')}")
    filled = [values[int(piece)].translate(_UNSAFE).encode() if at % 2 else piece for at, piece in enumerate(pieces)]
    return b"".join(filled)
