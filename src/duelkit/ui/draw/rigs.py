"""Poses rigs, and generates one for a character that has no picture.

A rig is an SVG drawing of a character whose parts can turn, such as `<g id="head" data-pivot="128 90">`. Posing it
gives a plain SVG, in which each part is rotated about its pivot. `docs/assets.md` describes the format.

A pose is a name, such as `attack`. One that loops has its frame's number as a last digit, such as `idle2`.
"""

import colorsys
import math
import re
from functools import lru_cache
from typing import Literal, NamedTuple
from xml.etree import ElementTree
from zlib import crc32

from duelkit.packs.assets.pictures import built_in_rigs

BATTLE_POSES = ("windup", "attack", "hurt", "faint", "cheer0", "cheer1")
FEET_SHARE = 0.85  # how far down its square a rig's feet are

# The degrees by which each part turns in each pose, unless the rig gives its own.
_POSE_ANGLES: dict[str, dict[str, float]] = {
    "windup": {"arm_near": 28, "arm_far": 20, "head": -7, "tail": -10, "wing_near": -18, "wing_far": 18},
    "attack": {
        "arm_near": -55,
        "arm_far": -30,
        "head": 6,
        "tail": 14,
        "leg_near": 14,
        "leg_far": -14,
        "wing_near": 22,
        "wing_far": -22,
    },
    "hurt": {"arm_near": 22, "arm_far": -22, "head": -11, "tail": 12, "leg_far": -12, "ear_near": -12, "ear_far": -12},
    "faint": {
        "arm_near": 25,
        "arm_far": 25,
        "head": 12,
        "tail": -14,
        "wing_near": -22,
        "wing_far": 22,
        "ear_near": -16,
        "ear_far": -16,
    },
    "cheer": {"arm_near": -58, "arm_far": -50, "head": -6, "tail": 12, "wing_near": 22, "wing_far": -22},
    "talk": {"arm_near": -16, "head": -3},
}
# The further degrees by which each part turns at the height of a looping pose's sway.
_SWAY_ANGLES = {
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
_IDLE_SWAY = (0, 0.3, 0.7, 1)  # by frame
_LEAN_ANGLES = {"windup": -4, "attack": 5, "hurt": -7, "faint": 9}  # of the whole body
_HURT_POSES = ("hurt", "faint")
_RUNNING_POSES = ("run", "leap")
_RUN_FRAMES = 6
# A sliding rig lies on its side, feet first.
_SLIDE_TRANSFORM = "translate(150 214) scale(1 .8) rotate(-68) scale(.9) translate(-128 -160)"

_PLACEHOLDER = "duelkit-cut-{}-"  # stands in a template for the value of the slot with this number
_STRIP_MARKUP = str.maketrans("", "", '"<&')  # these characters would break out of an XML attribute
# The colours that the built-in rigs are drawn in, and that a generated rig replaces.
_BUILT_IN_COLORS = re.compile("#4f8fe0|#3560b0|#9cc8ff|#2f529a|#14224a|#ffb030", re.IGNORECASE)
_HUE_COUNT = 12


def is_rig(svg: bytes) -> bool:
    """Return whether an SVG has parts that can be posed."""
    return b"data-pivot" in svg


def _shift_hue(color: str, turns: float) -> str:
    """Move a `#rrggbb` colour round the colour wheel, and make it a little less vivid."""
    red, green, blue = (channel / 255 for channel in bytes.fromhex(color[1:]))
    hue, lightness, saturation = colorsys.rgb_to_hls(red, green, blue)
    shifted = colorsys.hls_to_rgb((hue + turns) % 1, lightness, saturation * 0.9)
    return "#" + bytes(round(channel * 255) for channel in shifted).hex()


@lru_cache(maxsize=32)
def generate_rig(art: str) -> bytes:
    """Make a rig by recolouring a built-in one. The same name always gives the same shape and hue.

    A name that contains a built-in rig's name, such as `stone_golem`, gets that shape.
    """
    checksum = crc32(art.encode())
    monsters = [path for path in built_in_rigs() if path.stem != "person"]  # a person must be asked for by name
    any_monster = monsters[checksum % len(monsters)]
    file = next((path for path in built_in_rigs() if path.stem in art), any_monster)
    hue_shift = (checksum >> 8) % _HUE_COUNT / _HUE_COUNT
    svg = file.read_text(encoding="utf-8")
    return _BUILT_IN_COLORS.sub(lambda color: _shift_hue(color[0], hue_shift), svg).encode()


class _Pose(NamedTuple):
    """A pose, split into its name and its frame."""

    name: str
    frame: int
    sway: float  # how far the body is from rest in this frame of a loop


def _parse_pose(pose: str) -> _Pose:
    """Split a pose such as `idle2`. One with no digit is at frame 0."""
    name = pose.rstrip("0123456789")
    frame = int(pose[-1]) if pose[-1].isdigit() else 0
    return _Pose(name, frame, sway=_IDLE_SWAY[frame] if name == "idle" else frame)


class _Slot(NamedTuple):
    """An attribute in a rig whose value depends on the pose."""

    kind: Literal["body", "part", "face"]  # the whole body's transform, a part's transform, or a face's `display`
    attributes: dict[str, str]  # all those of its element, as the artist wrote them


class _Template(NamedTuple):
    """A rig written out as SVG and cut at each slot, so that a pose needs no XML to be parsed or written."""

    pieces: list[bytes]  # SVG text and the number of a slot, by turns
    slots: list[_Slot]
    hovers: bool


def _is_drawn_with(element: ElementTree.Element, gear: frozenset[str]) -> bool:
    """Return whether an element's `data-with` and `data-without` let it be drawn while this gear is worn."""
    needs_one_of = element.get("data-with", "").split()
    hidden_by = element.get("data-without", "").split()
    if needs_one_of and gear.isdisjoint(needs_one_of):
        return False
    return gear.isdisjoint(hidden_by)


@lru_cache(maxsize=64)
def _build_template(svg: bytes, gear: frozenset[str]) -> _Template:
    """Parse a rig, drop the parts that do not go with the gear, and put a placeholder in each slot."""
    try:
        root = ElementTree.fromstring(svg)
    except (ElementTree.ParseError, LookupError) as error:  # the second is for an unknown encoding
        raise ValueError(str(error)) from None

    body = ElementTree.Element("g", transform=_PLACEHOLDER.format(0))
    slots = [_Slot("body", {})]
    has_hurt_face = b'"face_hurt"' in svg
    for element in root.iter():
        element[:] = [child for child in element if _is_drawn_with(child, gear)]
        element.tag = element.tag.rpartition("}")[2]  # with its namespace, it would be written as `ns0:g`
        attributes = dict(element.attrib)
        if has_hurt_face and attributes.get("id") in ("face", "face_hurt"):
            element.set("display", _PLACEHOLDER.format(len(slots)))
            slots.append(_Slot("face", attributes))
        if attributes.get("data-pivot"):
            element.set("transform", _PLACEHOLDER.format(len(slots)))
            slots.append(_Slot("part", attributes))

    body.extend(root)
    root[:] = [body]
    root.set("xmlns", "http://www.w3.org/2000/svg")
    pieces = re.split(_PLACEHOLDER.format(r"(\d+)").encode(), ElementTree.tostring(root))
    return _Template(pieces, slots, hovers=root.get("data-motion") == "hover")


def _body_transform(pose: _Pose, *, hovers: bool) -> str:
    """Return the SVG transform that shifts, leans and squashes the whole rig about its feet, which are at 128, 240."""
    if pose.name == "slide":
        return _SLIDE_TRANSFORM
    shift_down = 0.0
    height_scale = 1.0
    if pose.name == "faint":
        shift_down = 14 if hovers else 0
        height_scale = 0.86
    elif hovers:
        shift_down = -7 * pose.sway
    elif pose.name == "run":
        shift_down = -5 * (pose.frame % 3)
    else:
        height_scale = 1 - 0.018 * pose.sway
    lean = _LEAN_ANGLES.get(pose.name, 0)
    return f"translate(128 {240 + shift_down:g}) rotate({lean}) scale(1 {height_scale:g}) translate(-128 -240)"


def _running_transform(part: str, pivot: str, pose: _Pose) -> str:
    """Return the SVG transform for one part of a rig that is seen from behind, running or leaping.

    Such a rig runs by shortening each leg in turn, and by flipping the shin up to show its sole.
    """
    side = -1 if part.endswith("left") else 1
    swing = math.sin(math.tau * (pose.frame + 0.5) / _RUN_FRAMES) if pose.name == "run" else side

    if part.startswith(("leg_", "shin_")):
        kick = max(0, side * swing)
        if part.startswith("leg_"):
            length_scale = 1 - 0.4 * kick
        elif kick > 0.7:
            length_scale = -1
        else:
            length_scale = 1 - 0.6 * kick
        pivot_y = float(pivot.replace(",", " ").split()[-1])
        return f"translate(0 {pivot_y:g}) scale(1 {length_scale:g}) translate(0 {-pivot_y:g})"

    angle = 0.0
    if part.startswith("arm"):
        angle = -side * 12 + 22 * swing if pose.name == "run" else -side * 55
    elif part.startswith("tai"):
        angle = 14 * swing
    return f"rotate({angle:g} {pivot})"


def _part_transform(attributes: dict[str, str], pose: _Pose) -> str:
    """Return the SVG transform that moves one part for a pose, followed by any that the artist gave it."""
    part = attributes.get("id", "")
    pivot = attributes["data-pivot"]
    if pose.name in _RUNNING_POSES:
        movement = _running_transform(part, pivot, pose)
    else:
        default_angle = _POSE_ANGLES.get(pose.name, {}).get(part, 0)
        angle = float(attributes.get(f"data-{pose.name}", default_angle)) + pose.sway * _SWAY_ANGLES.get(part, 0)
        movement = f"rotate({angle:g} {pivot})"
    return f"{movement} {attributes.get('transform', '')}"


def _face_display(attributes: dict[str, str], pose: _Pose) -> str:
    """Return the SVG `display` of one of a rig's two faces. The hurt face replaces the other when the rig is hurt."""
    if pose.name not in _HURT_POSES:
        return attributes.get("display", "inline")
    return "inline" if attributes["id"] == "face_hurt" else "none"


def _slot_value(slot: _Slot, pose: _Pose, *, hovers: bool) -> str:
    """Return the text that fills one of a template's slots in a pose."""
    if slot.kind == "body":
        return _body_transform(pose, hovers=hovers)
    if slot.kind == "face":
        return _face_display(slot.attributes, pose)
    return _part_transform(slot.attributes, pose)


def pose_rig(svg: bytes, pose: str, gear: frozenset[str] = frozenset()) -> bytes:
    """Return a rig as a plain SVG, in a pose and wearing this gear. Raises `ValueError` if the SVG is broken."""
    template = _build_template(svg, gear)
    parsed_pose = _parse_pose(pose)
    values = [_slot_value(slot, parsed_pose, hovers=template.hovers) for slot in template.slots]
    pieces = template.pieces.copy()
    for position in range(1, len(pieces), 2):
        slot_number = int(pieces[position])
        pieces[position] = values[slot_number].translate(_STRIP_MARKUP).encode()
    return b"".join(pieces)
