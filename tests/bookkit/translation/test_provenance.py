"""What a page says of who translated it and who reviewed it."""

import polib
import pytest

from bookkit.source.files import BookError
from bookkit.source.project import Project
from bookkit.translation import catalogues, commands, credits
from bookkit.translation.edition import Edition
from bookkit.translation.provenance import Provenance
from fairbook import language

NAME, CATALOGUE = "book/one/index", "locales/fr/book/one/index.po"
ALLOWS, AUTORISE = "The law allows this use of the score.", "La loi autorise cet usage du score."
BANK, BANQUE = "A bank lends to those who repay.", "Une banque prête à ceux qui remboursent."
MODEL = "Model-translated from the English, and not fully reviewed by a person."
PERSON = "Translated from the English, and not fully reviewed."
MIXED = "Translated from the English, partly by a model, and not fully reviewed by a person."
REVIEWED = "Translated from the English, and reviewed by a person."
BEHIND = "Some passages are in English: their translation is missing or out of date."


def notices(book, name=NAME, code="fr"):
    return Edition(book.project, code).notices([name])[:-1]


@pytest.fixture
def french(book):
    book.page(f"{ALLOWS}\n\n{BANK}")
    book.translate("fr", {ALLOWS: AUTORISE, BANK: BANQUE})
    return book


@pytest.fixture
def reviewed(french):
    catalogue = polib.pofile(str(french.root / CATALOGUE))
    for entry in catalogue:
        entry.tcomment = "reviewed: A. Reader"
    catalogue.save()
    return french


def test_a_persons_page_and_an_untranslated_one_are_not_called_a_models(french):
    assert notices(french) == [PERSON]
    untranslated = "This text is in English: its translation is missing or out of date."
    assert notices(french, "book/two/index") == [untranslated]
    assert notices(french, code="en") == []
    french.page(f"{ALLOWS}\n\nNew words.")
    assert notices(french) == [PERSON, BEHIND]


def test_a_models_name_stays_on_a_text_until_it_is_rewritten(french):
    commands.by_model(french.project, "A model", [french.root / "locales/fr"])
    assert notices(french) == [MODEL]
    french.page(f"{ALLOWS.replace('this', 'that')}\n\n{BANK}")
    catalogues.update(french.project, "fr")
    french.replace(CATALOGUE, "#, fuzzy\n", "")
    assert notices(french) == [MODEL]
    french.replace(CATALOGUE, AUTORISE, "Le droit permet d’utiliser ainsi le score.")
    assert notices(french) == [MIXED]
    with pytest.raises(BookError, match="is not a catalogue"):
        commands.by_model(french.project, "A model", [french.root / "book"])


def test_one_entry_can_be_signed_for_a_model_by_a_comment(french):
    french.replace(CATALOGUE, 'msgid "The law', '# model-translated: A model\nmsgid "The law')
    assert notices(french) == [MIXED]


def test_the_first_editions_translations_are_a_models_without_any_comment(book):
    english = "Three decisions with the same structure."
    book.page(english)
    book.translate("fr", {english: "Trois décisions de même structure."})
    assert notices(book) == [MODEL]


@pytest.mark.parametrize("code", ["fr", "zh_CN"])
def test_every_page_of_the_book_names_its_model_or_has_been_reviewed(code, tmp_path):
    """After a model has translated a new page, record it with `fairbook translate by-model`."""
    loaded = catalogues.load(Project(language.SOURCE, tmp_path), code)
    origins = {name: Provenance.of([catalogue], code) for name, catalogue in loaded.items()}
    assert [
        name for name, origin in origins.items() if not (origin.reviewed or True in origin.by_model)
    ] == []


@pytest.mark.parametrize("first", [catalogues.update, catalogues.load])
def test_a_review_holds_only_for_the_text_that_was_reviewed(reviewed, first):
    first(reviewed.project, "fr")
    assert notices(reviewed) == [REVIEWED]
    before = Edition(reviewed.project, "fr").stamps[NAME]
    reviewed.replace(CATALOGUE, "cet usage", 'cet "\n"usage')
    assert Edition(reviewed.project, "fr").stamps[NAME] == before
    reviewed.replace(CATALOGUE, "autorise", "interdit")
    assert notices(reviewed) == [PERSON]
    catalogues.update(reviewed.project, "fr")
    assert catalogues.load(reviewed.project, "fr")[NAME].tally()["reviewed"] == 2
    reviewed.replace(
        CATALOGUE, "before the text changed: A. Reader", "before: A. Reader\n#reviewed: A. Reader"
    )
    assert notices(reviewed) == [REVIEWED]


def test_a_sealed_review_needs_nothing_but_its_catalogue(reviewed, tmp_path):
    catalogues.update(reviewed.project, "fr")
    reviewed.replace(CATALOGUE, "autorise", "interdit")
    elsewhere = Project(reviewed.root, tmp_path / "another clone")
    assert catalogues.load(elsewhere, "fr")[NAME].tally()["reviewed"] == 2


def test_stored_seals_keep_their_value():
    assert credits.seal("The law  allows.", "La loi\nautorise.") == "d9105686"
