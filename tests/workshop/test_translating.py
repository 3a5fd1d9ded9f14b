import re
import shutil
from dataclasses import replace

import polib
import pytest
from playing import eager, labels, pick, until_asked
from support import GAMES, ROOT, cli

import duelkit
from duelkit.packs.assets.locales import OURS, fault_in, read_catalogue
from duelkit.packs.read.sources import Bundle
from duelkit.storage.settings import load_settings
from duelkit.support.wording import BLANK
from duelkit.ui.draw.compose import compose
from duelkit.ui.draw.shapes import Label
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.commands import Entered, Key, Point, Skip, Tick
from duelkit.ui.shell.session import Device, Session
from duelkit.ui.web.page_words import WORDS
from duelkit.workshop.copying import TEMPLATES
from duelkit.workshop.translating import interface_texts

CYRILLIC = {
    ord(letter): 0x430 + index % 26
    for index, letter in enumerate("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
}
# Names of keys and of people that the player typed or that the code has, and letters that count.
UNTRANSLATED = re.compile(r"\b(?:x?\d+x?\d*|[A-Z]|x|Robin|Biff|Slink|m|v0)\b")


@pytest.fixture
def mine(tmp_path):
    cli("new", tmp_path / "mine")
    return tmp_path / "mine"


def fill_in(folder, language, **texts):
    catalogue = polib.pofile(path := str(folder / "locale" / f"{language}.po"))
    for entry in catalogue:
        entry.msgstr = texts.get(entry.msgid, entry.msgstr)
    catalogue.save(path)


def disguised(text):
    """In another alphabet, but for its blanks."""
    parts = re.split(r"(\{\w+\})", text)
    return "".join(part if BLANK.fullmatch(part) else part.translate(CYRILLIC) for part in parts)


def test_our_spanish_is_whole_and_says_who_made_it():
    catalogue = read_catalogue(OURS, "locale/es.po")
    assert {entry.msgid for entry in catalogue.translated_entries()} == {text for text, _, _ in interface_texts(GAMES)}
    assert ([fault for entry in catalogue if (fault := fault_in(entry))], "Model-translated" in catalogue.header) == (
        [],
        True,
    )


def test_the_pages_words_are_those_in_the_page():
    page = " ".join(path.read_text("utf-8") for path in (ROOT / "src/duelkit/ui/web/page").iterdir())
    assert [text for text in WORDS if text.removesuffix(".") not in page] == []
    assert set(re.findall(r'tr\("([^"]+)"', page)) <= set(WORDS)


@pytest.mark.parametrize("game", [*TEMPLATES, "pokemon", "fighter", "monsters"])
def test_every_text_on_the_screen_is_in_the_catalogue(tmp_path, game):
    shutil.copytree(duelkit.load(TEMPLATES.get(game, game)).source.path, folder := tmp_path / "game")
    assert cli("translate", folder, "ru").code == 0
    catalogue = polib.pofile(path := str(folder / "locale" / "ru.po"))
    for entry in catalogue:
        entry.msgstr = "" if entry.msgid_plural else disguised(entry.msgid)
        entry.msgstr_plural = dict.fromkeys(entry.msgstr_plural, disguised(entry.msgid_plural))
    catalogue.save(path)
    model, left = game_for(duelkit.load(folder), 2, Session(asked_language="ru", device=Device(True, 80, 20))), set()
    for step in range(500):
        snapshot = replace(model.snapshot(), letters=10**6, progress=0.7)
        screen = snapshot.screen
        texts = [shape.text for shape in compose(snapshot, lambda *_: 1).shapes if isinstance(shape, Label)]
        texts += [f"{item.label} {item.explanation}" for item in (screen.menu.items if screen.menu else ())]
        left |= {text for text in texts if re.search("[A-Za-z]", UNTRANSLATED.sub("", text))}
        model.handle(Tick(0.5) if screen.menu else Entered("") if screen.entry else Skip())
        if menu := screen.menu:
            ways = [i for i, item in enumerate(menu.items) if not (item.refusal or callable(item.value))] or [0]
            model.handle(Point(0 if screen.board or menu.style == "title" else ways[step % len(ways)], pick=True))
            if model.snapshot().complaint:
                model.handle(Point(eager(menu), pick=True))
    assert sorted(left) == []


def test_an_update_keeps_what_was_translated_and_the_rest_falls_back(mine):
    assert "locale/es.po" in cli("translate", mine, "ES").out.replace("\\", "/")
    name, about = duelkit.load(mine).name, duelkit.load(mine).description
    fill_in(mine, "es", **{name: "El faro", about: "Niebla", "Settings": "Mis ajustes"})
    (mine / "pack.toml").write_text((mine / "pack.toml").read_text("utf-8").replace(about, "Fog."), "utf-8")
    cli("translate", mine, "es")
    assert '#~ msgstr "Niebla"' in (mine / "locale/es.po").read_text("utf-8")
    cli("bundle", mine, "-o", bundle := mine.with_suffix(".duelpack"))
    assert Bundle(bundle).has("locale/es.po")
    model = game_for(duelkit.load(bundle), session=Session(asked_language="es_MX"))
    assert (until_asked(model).title, until_asked(model).subtitle, labels(model)[-2:]) == (
        "El faro",
        "Fog.",
        ["Mis ajustes", "Salir"],
    )


@pytest.mark.parametrize(
    "resaved",
    [lambda t: t.encode("utf-8-sig"), lambda t: t.replace("\n", "\r\n").encode("cp1252"), lambda t: t.encode("utf-16")],
)
def test_a_catalogue_as_editors_save_it(mine, resaved):
    cli("translate", mine, "es")
    fill_in(mine, "es", Quit="Adiós")
    (mine / "locale/es.po").write_bytes(resaved((mine / "locale/es.po").read_text("utf-8")))
    assert ": Adiós" in cli("play", mine, "--text", "--language", "es").out


def test_plurals_follow_the_language(mine):
    from duelkit.packs.assets.locales import catalogue_for
    from duelkit.support.language import speak, trn

    cli("translate", mine, "pl")
    catalogue = polib.pofile(path := str(mine / "locale/pl.po"))
    catalogue.find("{count} card").msgstr_plural = {0: "jedna karta", 1: "{count} karty", 2: "{count} kart"}
    catalogue.save(path)
    speak(catalogue_for(duelkit.load(mine), "pl"))
    assert [trn("{count} card", "{count} cards", n) for n in (1, 3, 5, 22)] == [
        "jedna karta",
        "3 karty",
        "5 kart",
        "22 karty",
    ]


@pytest.mark.parametrize(
    ("broken", "words"), [("¿Y {usuario}?", "{usuario} is not in the original"), ("¿Y {user?", "{user} is missing")]
)
def test_a_broken_blank_is_named_and_not_used(mine, broken, words):
    cli("translate", mine, "es")
    fill_in(mine, "es", **{"What will {user} do?": broken})
    line, message = re.search(r"es\.po:(\d+): (.*)", cli("check", mine).out).groups()
    entry = (mine / "locale/es.po").read_text("utf-8").splitlines()[int(line) - 1 :][:3]
    assert (f'msgstr "{broken}"' in entry, words in message) == (True, True)
    assert "¿Qué hará" in cli("battle", mine, "--text", "--language", "es").out


@pytest.mark.parametrize(
    "damage",
    [
        b'msgid "a\nmsgstr',
        b"\xff\xfe\0",
        b'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n/0;"',
        b'msgid "a"\nmsgstr "b "c" d"',
    ],
)
def test_a_damaged_catalogue_is_named_kept_and_played_without(mine, damage):
    (mine / "locale").mkdir()
    (mine / "locale/es.po").write_bytes(damage)
    played = cli("play", mine, "--text", "--language", "es")
    assert ("es.po" in played.err, "Salir" in played.out, "cannot be read" in cli("check", mine).out) == (
        True,
        True,
        True,
    )
    assert (cli("translate", mine, "es").code, (mine / "locale/es.po").read_bytes()) == (2, damage)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("translate", "pokemon", "es"), "duelkit new DIR --from pokemon"),
        (("play", "pokemon", "--language", "Spanish"), "is no language code"),
        (("play", "pokemon", "--language", "de"), "choose from en, es"),
    ],
)
def test_bad_requests(arguments, words):
    assert words in cli(*arguments).err


def test_the_setting_changes_the_language_and_is_kept():
    model = game_for(duelkit.load("pokemon"))
    pick(model, "Settings")
    model.handle(Point(labels(model).index("Language")))
    model.handle(Key.LEFT)
    assert (until_asked(model).title, load_settings()[0].language) == ("Ajustes", "es")


def test_a_battle_in_spanish_is_recorded_so_that_it_verifies(tmp_path):
    result = cli(
        "battle", "monsters", "--text", "--agents", "greedy,greedy", "--language", "es", "--record", tmp_path / "r.json"
    )
    assert ("used" in result.out, cli("replay", tmp_path / "r.json", "--verify").code) == (False, 0)
