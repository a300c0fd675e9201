"""What `update` and the build do with a translation when the English changes or moves."""

import itertools

import polib
import pytest

from bookkit.source import files
from bookkit.source.files import BookError
from bookkit.translation import catalogues, checks
from bookkit.translation.edition import Edition

ALLOWS, FORBIDS = (f"The law {verb} this use of the score." for verb in ("allows", "forbids"))
AUTORISE, INTERDIT = (f"La loi {verb} cet usage du score." for verb in ("autorise", "interdit"))
BANK, BANQUE = "A bank lends to those who repay.", "Une banque prête à ceux qui remboursent."
ONE, TWO = "locales/fr/book/one/index.po", "locales/fr/book/two/index.po"


def published(book, name="book/one/index"):
    return Edition(book.project, "fr").source(name, None)


def rewrite(book, english):
    book.page(english)
    catalogues.update(book.project, "fr")


@pytest.fixture
def law(book):
    book.page(ALLOWS)
    book.translate("fr", {ALLOWS: AUTORISE})
    return book


@pytest.mark.parametrize(
    ("old", "new"),
    [(AUTORISE, INTERDIT), ("#, fuzzy", "# Wrong for the former English too.\n#, fuzzy")],
    ids=["revised", "commented"],
)
def test_undoing_an_edit_does_not_approve_what_a_translator_has_touched(law, old, new):
    rewrite(law, FORBIDS)
    law.replace(ONE, old, new)
    law.page(ALLOWS)
    for _ in range(2):
        assert "La loi" not in published(law)
        catalogues.update(law.project, "fr")
    assert polib.pofile(str(law.root / ONE)).find(ALLOWS).fuzzy


@pytest.mark.parametrize("flag", ["#, fuzzy", "#,fuzzy"])
def test_undoing_an_edit_keeps_a_translators_own_flag(law, flag):
    law.replace(ONE, 'msgid "The law', f'{flag}\nmsgid "The law')
    assert any("needing work" in fault for fault in checks.everything(law.project, "fr"))
    rewrite(law, FORBIDS)
    rewrite(law, ALLOWS)
    assert "La loi" not in published(law)


def test_a_translation_approved_for_the_edit_is_stale_when_it_is_undone(law):
    rewrite(law, FORBIDS)
    law.replace(ONE, AUTORISE, INTERDIT)
    law.replace(ONE, "#, fuzzy\n", "")
    assert INTERDIT in published(law)
    rewrite(law, ALLOWS)
    assert "La loi" not in published(law)


def test_undoing_several_edits_restores_an_untouched_translation(law):
    for english in (
        FORBIDS,
        "The law forbids any use of the rank.",
        "A law forbids any use of a rank.",
        ALLOWS,
    ):
        rewrite(law, english)
    assert AUTORISE in published(law)


def test_a_flag_follows_its_paragraph_to_a_page_that_once_had_it(law):
    law.replace(ONE, 'msgid "The law', '#, fuzzy\nmsgid "The law')
    law.write(TWO, f'#~ msgid "{ALLOWS}"\n#~ msgstr "{AUTORISE}"\n')
    law.page("Other words.")
    law.write("book/two/index.md", f"# Two\n\n{ALLOWS}\n")
    assert "La loi" not in published(law, "book/two/index")


def test_a_sections_own_translation_is_used_for_its_title_and_not_replaced_while_stale(law):
    with (law.root / ONE).open("a", encoding="utf-8") as catalogue:
        catalogue.write('\nmsgctxt "one"\nmsgid "One"\nmsgstr "Premier"\n')
    assert "# Premier" in published(law)
    law.replace(ONE, "msgctxt", "#, fuzzy\nmsgctxt")
    assert "# One {untranslated}" in published(law)


@pytest.mark.parametrize("edit", ["", " Always."])
def test_an_update_stopped_at_any_write_loses_no_translation(law, monkeypatch, edit):
    law.write("book/two/index.md", f"# Two\n\n{BANK}\n")
    law.write(TWO, f'msgid "{BANK}"\nmsgstr "{BANQUE}"\n')
    catalogues.update(law.project, "fr")
    saved = {name: (law.root / name).read_bytes() for name in (ONE, TWO)}
    law.page(BANK + edit)
    law.write("book/two/index.md", f"# Two\n\n{ALLOWS}{edit}\n")
    write = files.write
    for allowed in itertools.count():
        for name, content in saved.items():
            write(law.root / name, content)
        left = iter(range(allowed))

        def interrupted(path, content, left=left):
            if next(left, None) is None:
                raise KeyboardInterrupt
            write(path, content)

        with monkeypatch.context() as patch:
            patch.setattr(files, "write", interrupted)
            try:
                catalogues.update(law.project, "fr")
                break
            except KeyboardInterrupt:
                pass
        catalogues.update(law.project, "fr")
        for name, english, french in ((ONE, BANK, BANQUE), (TWO, ALLOWS, AUTORISE)):
            entry = polib.pofile(str(law.root / name)).find(english + edit)
            assert (entry.msgstr, entry.fuzzy) == (french, bool(edit))
    assert allowed >= 2
    assert "#~" not in (law.root / ONE).read_text() + (law.root / TWO).read_text()


def test_a_catalogue_saved_during_an_update_is_not_overwritten(law):
    loaded = catalogues.load(law.project, "fr")
    law.replace(ONE, "autorise", "permet")
    with pytest.raises(BookError, match=r"index\.po was saved while"):
        catalogues.save(loaded.values())
    assert "permet" in published(law)
