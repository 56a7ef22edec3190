"""Later revisions of small games, in which every class is another, so that mixing two revisions fails."""

import inspect
import re
import sys
from functools import cache
from types import ModuleType

from msgspec.structs import astuple, replace

from eventcore.game import Game


def edited(module, name, **words):
    """The module as its author would have it after replacing those words throughout."""
    copy = sys.modules[f"{module.__name__}_{name}"] = ModuleType(f"{module.__name__}_{name}")
    source = re.sub(r"\w+", lambda word: words.get(word[0], word[0]), inspect.getsource(module))
    exec(source, vars(copy))
    return copy


@cache
def second_revision(module, **words) -> Game:
    second = edited(module, "second", **words)
    return replace(
        second.GAME, revision=2, earlier=(module.GAME,), upgrade=lambda table: second.Table(*astuple(table))
    )
