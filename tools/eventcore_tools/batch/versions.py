"""Says how the software of a Dask cluster differs from that of this machine."""

from collections.abc import Mapping
from typing import Any

from eventcore.game import listing

_COMPARED = ("Python", "dask", "distributed")


def what_differs(versions: Mapping[str, Any]) -> str | None:
    """A sentence on the answer of Dask's `Client.get_versions`, or None if all is as on this machine."""
    ours, scheduler = _versions_in(versions["client"]), _versions_in(versions["scheduler"])
    workers = {address: _versions_in(answer) for address, answer in sorted(versions["workers"].items())}
    everywhere = [scheduler, *workers.values()]
    differing = [name for name in _COMPARED if any(each[name] != ours[name] for each in everywhere)]
    if not differing:
        return None

    def spell(installed: Mapping[str, str]) -> str:
        return listing(f"{name} {installed[name]}" for name in differing)

    if all(each == scheduler for each in everywhere):
        return f"This machine has {spell(ours)}, but the cluster has {spell(scheduler)}."
    # A cluster may have hundreds of workers, so those that are alike are named together.
    alike: dict[str, list[str]] = {}
    for address, installed in workers.items():
        if installed != ours:
            alike.setdefault(spell(installed), []).append(address)
    theirs = [f"the scheduler has {spell(scheduler)}"] if scheduler != ours else []
    for spelt, (first, *others) in alike.items():
        have = f"and {len(others):,} more have" if others else "has"
        theirs.append(f"the worker at {first} {have} {spelt}")
    return f"This machine has {spell(ours)}, but {', and '.join(theirs)}."


def _versions_in(answer: Mapping[str, Any]) -> dict[str, str]:
    """The version of each thing that is compared. Of Python's "3.12.1.final.0", only "3.12" matters."""
    packages = answer["packages"]
    installed = {name: str(packages.get(name.lower()) or "of an unknown version") for name in _COMPARED}
    return installed | {"Python": ".".join(installed["Python"].split(".")[:2])}
