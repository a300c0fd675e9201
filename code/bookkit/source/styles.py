"""The CSS that both the site and print can set."""

import re

from PIL import ImageColor

COLOURS = {"color", "background", "background-color"}
KEYWORDS = {
    "font-weight": {"bold", "normal", "400", "600", "700"},
    "font-style": {"italic", "normal"},
    "text-align": {"left", "center", "right"},
}
# These carry no meaning, and each medium has its own.
LAYOUT = re.compile(
    r"(max-|min-)?(width|height)|(margin|padding|border|overflow)(-.*)?"
    r"|vertical-align|white-space|line-height|font-(size|family)"
)


def declared(css: str) -> dict[str, str]:
    """
    >>> declared("Color: red !important; width: 5%")
    {'color': 'red', 'width': '5%'}
    """
    pairs = re.findall(r"([\w-]+)\s*:([^;!]*)", css.lower())
    return {name: value.strip() for name, value in pairs if value.strip()}


def meaning(css: str) -> dict[str, str]:
    """What a style says beyond layout. Text on a background gets a colour that shows on it in any theme.

    >>> meaning("background: yellow; padding: 1em")
    {'background-color': '#ffff00', 'color': '#000000'}
    """
    found = {}
    for name, value in declared(css).items():
        if name in COLOURS:
            if value not in ("transparent", "none", "inherit"):
                found["color" if name == "color" else "background-color"] = _colour(name, value)
        elif value in KEYWORDS.get(name, ()):
            found[name] = {"400": "normal", "600": "bold", "700": "bold"}.get(value, value)
        elif not LAYOUT.fullmatch(name):
            raise ValueError(f"the style “{name}: {value:.40}”")
    if fill := found.get("background-color"):
        found.setdefault("color", "#000000" if ImageColor.getcolor(fill, "L") > 115 else "#ffffff")  # type: ignore[operator]
    return found


def _colour(name: str, value: str) -> str:
    try:
        red, green, blue = ImageColor.getrgb(value)  # type: ignore[misc]
    except ValueError:
        raise ValueError(f"the style “{name}: {value:.40}”") from None
    return f"#{red:02x}{green:02x}{blue:02x}"
