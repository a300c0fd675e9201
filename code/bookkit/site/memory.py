"""Keep what Sphinx would work out again for each reference, and at each save of a preview."""

from functools import lru_cache
from pathlib import Path
from pickle import loads
from typing import Any

from jinja2.bccache import Bucket, BytecodeCache
from sphinx.application import Sphinx
from sphinx.domains.std import StandardDomain

_tree = lru_cache(maxsize=256)(loads)


class _Templates(BytecodeCache):
    def __init__(self) -> None:
        self.compiled: dict[tuple[str, str], Any] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self.compiled.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.compiled[bucket.key, bucket.checksum] = bucket.code


_templates = _Templates()


def keep_templates(app: Any) -> None:
    app.builder.templates.environment.bytecode_cache = _templates


def lend_trees(app: Sphinx, env: Any) -> None:
    """To number the figures Sphinx loads every page, and changes none."""
    env.get_doctree = lambda name: _tree(Path(env.doctreedir, f"{name}.doctree").read_bytes())


def take_trees_back(app: Sphinx, env: Any) -> list[str]:
    del env.get_doctree
    return []


class _References(StandardDomain):
    def _resolve_numref_xref(self, env: Any, *rest: Any) -> Any:
        """Sphinx loads a whole page to see what kind of thing a label names."""
        lend_trees(env.app, env)
        try:
            return super()._resolve_numref_xref(env, *rest)
        finally:
            take_trees_back(env.app, env)


def setup(app: Sphinx) -> None:
    app.add_domain(_References, override=True)
    app.connect("builder-inited", keep_templates)
    app.connect("env-updated", lend_trees, priority=900)
    app.connect("env-get-updated", take_trees_back, priority=900)
