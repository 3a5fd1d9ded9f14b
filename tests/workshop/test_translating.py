"""Catalogues: writing and updating them, playing with them, and doing without those that are faulty."""

import re
import shutil
import string
from dataclasses import replace

import polib
import pytest
from playing import keenest_pick, menu_labels, pick, skip_to_question
from support import GAMES, ROOT, cli, replace_in_file

import duelkit
from duelkit.packs.assets.locales import BUILT_IN_CATALOGUES, catalogue_for, read_catalogue, translation_fault
from duelkit.packs.read.sources import Bundle
from duelkit.storage.settings import load_settings
from duelkit.support.language import set_catalogue, trn
from duelkit.support.wording import BLANK_PATTERN
from duelkit.ui.draw.compose import compose
from duelkit.ui.draw.shapes import Label
from duelkit.ui.flows.game import game_for
from duelkit.ui.shell.commands import Entered, Key, Point, Skip, Tick
from duelkit.ui.shell.session import Device, Session
from duelkit.ui.web.page_words import PAGE_WORDS
from duelkit.workshop.copying import TEMPLATES
from duelkit.workshop.translating import interface_messages

FIRST_CYRILLIC_LETTER = 0x430
TO_CYRILLIC = {ord(letter): FIRST_CYRILLIC_LETTER + index % 26 for index, letter in enumerate(string.ascii_letters)}
# Names of keys and of people that the player typed or that the code has, and letters that count.
NEVER_TRANSLATED = re.compile(r"\b(?:x?\d+x?\d*|[A-Z]|x|Robin|Biff|Slink|m|v0)\b")


@pytest.fixture
def starter(tmp_path):
    """The folder of a new copy of the starter game."""
    cli("new", tmp_path / "mine")
    return tmp_path / "mine"


def fill_in_spanish(folder, translations):
    """Write a pack's Spanish catalogue, and put in these translations, which are given by their originals."""
    cli("translate", folder, "es")
    catalogue = polib.pofile(str(folder / "locale/es.po"))
    for entry in catalogue:
        entry.msgstr = translations.get(entry.msgid, entry.msgstr)
    catalogue.save()


def in_cyrillic(text):
    """Respell a text in another alphabet, but for its blanks, so that what is not translated stands out."""
    parts = re.split(r"(\{\w+\})", text)
    return "".join(part if BLANK_PATTERN.fullmatch(part) else part.translate(TO_CYRILLIC) for part in parts)


def fill_in_cyrillic(path):
    """Fill in every entry of a catalogue with its original, respelt in Cyrillic."""
    catalogue = polib.pofile(str(path))
    for entry in catalogue:
        entry.msgstr = "" if entry.msgid_plural else in_cyrillic(entry.msgid)
        entry.msgstr_plural = dict.fromkeys(entry.msgstr_plural, in_cyrillic(entry.msgid_plural))
    catalogue.save()


def has_latin_letters(text):
    """Whether a text has Latin letters that a translation should have replaced."""
    return re.search("[A-Za-z]", NEVER_TRANSLATED.sub("", text)) is not None


def texts_on_screen(model):
    """List every text that the present screen draws once it is fully typed out, and those of its menu."""
    snapshot = replace(model.snapshot(), letters_shown=10**6, progress=0.7)
    drawing = compose(snapshot, lambda *_: 1)
    texts = [shape.text for shape in drawing.shapes if isinstance(shape, Label)]
    if menu := snapshot.screen.menu:
        texts += [f"{item.label} {item.explanation}" for item in menu.items]
    return texts


def item_to_pick(screen, step):
    """Choose the index of a menu's item: the first in a battle or on the title screen, and elsewhere each in turn."""
    if screen.board or screen.menu.style == "title":
        return 0
    open_indexes = [index for index, item in enumerate(screen.menu.items) if not (item.refusal or callable(item.value))]
    return open_indexes[step % len(open_indexes)] if open_indexes else 0


def move_on(model, step):
    """Answer the present screen, in a way that varies with `step` so that many screens come up."""
    screen = model.snapshot().screen
    if screen.menu:
        model.handle(Tick(0.5))
        model.handle(Point(item_to_pick(screen, step), pick=True))
        if model.snapshot().error_message:
            model.handle(Point(keenest_pick(screen.menu), pick=True))
    elif screen.entry:
        model.handle(Entered(""))
    else:
        model.handle(Skip())


def test_the_built_in_spanish_is_whole_and_says_who_made_it():
    catalogue = read_catalogue(BUILT_IN_CATALOGUES, "locale/es.po")
    translated_texts = {entry.msgid for entry in catalogue.translated_entries()}
    assert translated_texts == {message.text for message in interface_messages(GAMES)}
    assert [entry.msgid for entry in catalogue if translation_fault(entry)] == []
    assert "Model-translated" in catalogue.header


def test_the_list_of_the_web_pages_words_matches_the_page():
    page = " ".join(path.read_text("utf-8") for path in (ROOT / "src/duelkit/ui/web/page").iterdir())
    assert [text for text in PAGE_WORDS if text.removesuffix(".") not in page] == []
    assert set(re.findall(r'tr\("([^"]+)"', page)) <= set(PAGE_WORDS)


@pytest.mark.parametrize("game", [*TEMPLATES, "pokemon", "fighter", "monsters"])
def test_every_text_on_the_screen_is_in_the_catalogue(tmp_path, game):
    original = duelkit.load(TEMPLATES.get(game, game))
    folder = shutil.copytree(original.source.path, tmp_path / "game")
    assert cli("translate", folder, "ru").code == 0
    fill_in_cyrillic(folder / "locale/ru.po")

    phone = Device(is_browser=True, min_control_size=80, min_text_size=20)
    session = Session(language_override="ru", device=phone)
    model = game_for(duelkit.load(folder), seed=2, session=session)
    shown_texts = set()
    for step in range(500):
        shown_texts.update(texts_on_screen(model))
        move_on(model, step)
    assert sorted(text for text in shown_texts if has_latin_letters(text)) == []


def test_an_update_keeps_what_was_translated_and_the_rest_falls_back(starter):
    assert "locale/es.po" in cli("translate", starter, "ES").out.replace("\\", "/")
    pack = duelkit.load(starter)
    fill_in_spanish(starter, {pack.name: "El faro", pack.description: "Niebla", "Settings": "Mis ajustes"})
    replace_in_file(starter / "pack.toml", pack.description, "Fog.")
    cli("translate", starter, "es")
    assert '#~ msgstr "Niebla"' in (starter / "locale/es.po").read_text("utf-8")

    bundle = starter.with_suffix(".duelpack")
    cli("bundle", starter, "-o", bundle)
    assert Bundle(bundle).has("locale/es.po")

    model = game_for(duelkit.load(bundle), session=Session(language_override="es_MX"))
    title_screen = skip_to_question(model)
    assert title_screen.title == "El faro"
    assert title_screen.subtitle == "Fog."
    assert menu_labels(model)[-2:] == ["Mis ajustes", "Salir"]


@pytest.mark.parametrize(("encoding", "line_ending"), [("utf-8-sig", "\n"), ("cp1252", "\r\n"), ("utf-16", "\n")])
def test_a_catalogue_is_read_however_an_editor_saves_it(starter, encoding, line_ending):
    fill_in_spanish(starter, {"Quit": "Adiós"})
    path = starter / "locale/es.po"
    path.write_bytes(path.read_text("utf-8").replace("\n", line_ending).encode(encoding))
    assert ": Adiós" in cli("play", starter, "--text", "--language", "es").out


def test_plurals_follow_the_language(starter):
    cli("translate", starter, "pl")
    catalogue = polib.pofile(str(starter / "locale/pl.po"))
    catalogue.find("{count} card").msgstr_plural = {0: "jedna karta", 1: "{count} karty", 2: "{count} kart"}
    catalogue.save()
    set_catalogue(catalogue_for(duelkit.load(starter), "pl"))
    counted_cards = [trn("{count} card", "{count} cards", count) for count in (1, 3, 5, 22)]
    assert counted_cards == ["jedna karta", "3 karty", "5 kart", "22 karty"]


@pytest.mark.parametrize(
    ("translation", "fault"),
    [("¿Y {usuario}?", "{usuario} is not in the original"), ("¿Y {user?", "{user} is missing")],
)
def test_a_broken_blank_is_named_and_not_used(starter, translation, fault):
    fill_in_spanish(starter, {"What will {user} do?": translation})
    line_number, message = re.search(r"es\.po:(\d+): (.*)", cli("check", starter).out).groups()
    assert fault in message

    lines = (starter / "locale/es.po").read_text("utf-8").splitlines()
    entry_start = int(line_number) - 1
    assert f'msgstr "{translation}"' in lines[entry_start : entry_start + 3]

    assert "¿Qué hará" in cli("battle", starter, "--text", "--language", "es").out


@pytest.mark.parametrize(
    "content",
    [
        b'msgid "a\nmsgstr',
        b"\xff\xfe\0",
        b'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n/0;"',
        b'msgid "a"\nmsgstr "b "c" d"',
    ],
)
def test_a_damaged_catalogue_is_named_kept_and_played_without(starter, content):
    path = starter / "locale/es.po"
    path.parent.mkdir()
    path.write_bytes(content)

    played = cli("play", starter, "--text", "--language", "es")
    assert "es.po" in played.err
    assert "Salir" in played.out
    assert "cannot be read" in cli("check", starter).out

    assert cli("translate", starter, "es").code == 2
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("translate", "pokemon", "es"), "duelkit new DIR --from pokemon"),
        (("play", "pokemon", "--language", "Spanish"), "is no language code"),
        (("play", "pokemon", "--language", "de"), "choose from en, es"),
    ],
)
def test_a_bad_request_for_a_language_is_explained(arguments, message):
    assert message in cli(*arguments).err


def test_the_setting_changes_the_language_and_is_kept():
    model = game_for(duelkit.load("pokemon"))
    pick(model, "Settings")
    model.handle(Point(menu_labels(model).index("Language")))
    model.handle(Key.LEFT)
    assert skip_to_question(model).title == "Ajustes"
    settings, _warning = load_settings()
    assert settings.language == "es"


def test_a_battle_in_spanish_is_recorded_so_that_it_verifies(tmp_path):
    file = tmp_path / "r.json"
    result = cli("battle", "monsters", "--text", "--agents", "greedy,greedy", "--language", "es", "--record", file)
    assert "used" not in result.out
    assert cli("replay", file, "--verify").code == 0
