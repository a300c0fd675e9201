"""The address of each download, from the top of a language's site."""

from bookkit.source.pages import Page
from bookkit.source.project import Chapter

ORIGINALS = "_original"  # the folder of the English that the translations show on request


def product(address: str) -> str:
    """The choice of `--only` that makes the file."""
    if address.startswith("downloads/") and address.endswith(".pdf"):
        return "slides" if address.startswith("downloads/slides/") else "pdf"
    return "html"


def book(*, solutions: bool) -> str:
    return "downloads/book-solutions.pdf" if solutions else "downloads/book.pdf"


def slides(chapter: Chapter) -> str:
    return f"downloads/slides/{chapter.name}.pdf"


def handout(chapter: Chapter) -> str:
    return f"downloads/handouts/{chapter.name}.pdf"


def notebook(page: str) -> str:
    return f"downloads/notebooks/{page.removeprefix('book/')}.ipynb"


def has_notebook(page: Page) -> bool:
    """Whether a reader is shown any of the page's code."""
    return any(not {"remove-cell", "remove-input"} & set(cell.tags) for cell in page.cells)
