"""Images: only those that a browser, print and a notebook can all show, each with its description."""

import mimetypes
import re
from pathlib import Path
from xml.etree import ElementTree

from docutils import nodes
from PIL import Image
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.images import parse_data_uri

from bookkit.source import files
from bookkit.source.inline import FLANK
from fairbook.language import t

FORMATS = {".svg": "SVG", ".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".gif": "GIF"}


def store(env: BuildEnvironment, content: bytes, kind: str) -> str:
    """The address of a file for an image that has none."""
    name = files.digest(content.decode() if kind == "image/svg+xml" else content)
    path = Path(env.doctreedir, "figures", name + (mimetypes.guess_extension(kind) or ""))
    # A newer date would make Sphinx read again the pages that show it.
    if not path.exists() or path.read_bytes() != content:
        files.write(path, content)
    return f"/{path}"


def describe(app: Sphinx, tree: nodes.document) -> None:
    for image in tree.findall(nodes.image):
        if embedded := parse_data_uri(image["uri"]):
            image["uri"] = store(app.env, embedded.data, embedded.mimetype)
        if image.get("alt", "").strip():  # an option is not parsed, but it is written as MyST
            image["alt"] = re.sub(r"\\([^\w\s]|_)", r"\1", image["alt"])
        elif caption := _caption(image):
            image["alt"] = caption.replace(FLANK, "")
        else:  # an accessible PDF must say something of each picture
            name = Path(image["uri"].removeprefix("/"))
            image["alt"] = t("A picture") if name.is_relative_to(app.doctreedir) else name.stem


def _caption(node: nodes.Element) -> str:
    while node.parent and not isinstance(node, nodes.figure):
        node = node.parent
    return "".join(child.astext() for child in node.children if isinstance(child, nodes.caption))


def examine(app: Sphinx, tree: nodes.document) -> None:
    for image in tree.findall(nodes.image):
        if "?" in image["candidates"]:
            _refuse(
                image, "The site calls no other host. Save this image beside the page, and name the file."
            )
            continue
        paths = [Path(app.srcdir, name) for name in image["candidates"].values()]
        path = next((path for path in paths if path.suffix.lower() in FORMATS), None)
        if path is None:
            _refuse(image, f"{Path(image['uri']).name} cannot be set. Save it as PNG, JPEG, SVG or GIF.")
        elif path.is_file():  # Sphinx reports one that is missing
            _measure(image, path)


def _measure(image: nodes.image, path: Path) -> None:
    """Give a bitmap its width in pixels, because print would go by the resolution that its file states."""
    promised = FORMATS[path.suffix.lower()]
    try:
        if promised == "SVG":
            found = "SVG" if _is_drawing(image, path) else None
        else:
            with Image.open(path) as bitmap:
                found = "JPEG" if bitmap.format == "MPO" else bitmap.format  # a camera's JPEG
                if "width" not in image and "height" not in image:
                    image["width"] = f"{round(bitmap.width * image.attributes.pop('scale', 100) / 100)}px"
    except (OSError, ElementTree.ParseError, Image.DecompressionBombError):
        found = None
    if found != promised:
        _refuse(image, f"{path.name} cannot be read as {promised}. Save it again as PNG, JPEG, SVG or GIF.")


def _is_drawing(image: nodes.image, path: Path) -> bool:
    content = path.read_bytes()
    if b"<foreignObject" in content:
        _refuse(image, "This SVG holds HTML, which print cannot set. Export it as plain SVG, or as PNG.")
    return ElementTree.fromstring(content).tag.endswith("}svg")


def _refuse(image: nodes.image, message: str) -> None:
    place = image if image.line else image.parent  # Sphinx wipes the line of an image without alt text
    logging.getLogger(__name__).warning("%s", message, location=place)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", describe, priority=200)
    app.connect("doctree-read", examine, priority=600)  # Sphinx looks for the files at 500
