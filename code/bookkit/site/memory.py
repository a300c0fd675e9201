"""Sphinx starts afresh at each save of a preview. This keeps what would come out the same."""

from functools import lru_cache
from pathlib import Path
from pickle import loads
from typing import Any

from jinja2.bccache import Bucket, BytecodeCache
from sphinx.application import Sphinx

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


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", keep_templates)
    app.connect("env-updated", lend_trees, priority=900)
    app.connect("env-get-updated", take_trees_back, priority=900)
