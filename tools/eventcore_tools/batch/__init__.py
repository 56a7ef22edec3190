"""Does one piece of work for each of many games: here, in several processes, or on a Dask cluster."""

import os
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from contextlib import closing, redirect_stdout
from functools import partial
from itertools import chain, islice
from math import inf
from operator import attrgetter, methodcaller
from time import process_time
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from eventcore import UsageError
from eventcore_tools.batch.failures import Failure, attempt
from eventcore_tools.console.terminal import with_progress
from eventcore_tools.inputs.archive import Archive, Found, Unopened

if TYPE_CHECKING:
    from eventcore_tools.batch.spreading import Pool

T = TypeVar("T")
R = TypeVar("R")

Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", metavar="N", min=0, help="Work in N processes. By default a long run uses every core."
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster that has this scheduler."),
]

# More processes than this would only use up memory.
_JOBS_A_CORE = 4
# Without --jobs, a run begins in this process, and starts others once it has taken this long.
_SECONDS_ALONE = 1.0
# How many items, or bytes of them, are read ahead at most, to learn the total for the progress bar.
_COUNTED = 200_000
_COUNTED_BYTES = 32 << 20


def run(
    work: Callable[[T], R],
    items: Iterable[T],
    *,
    doing: str,
    jobs: int | None,
    scheduler: str | None,
    pack: Callable[[T], T | None] = lambda item: item,
    size: Callable[[T], int] = lambda item: 0,
) -> Generator[tuple[T, R | Failure], None, None]:
    """Each item with its result, in order, under a progress bar. Close the generator to end the workers.

    `work` may be done twice for an item, so it changes nothing. `pack` gives an item as a worker needs it,
    or None if the work can only be done in this process. `size` says how many bytes an item holds.
    """
    if scheduler is not None and jobs is not None:
        raise UsageError("Give either --jobs or --scheduler, not both.")
    if scheduler is not None and not scheduler.strip():
        raise UsageError("--scheduler needs an address, such as tcp://127.0.0.1:8786.")
    rest = iter(items)
    first, total = _look_ahead(rest, size)
    total = len(items) if isinstance(items, Sized) else total
    with closing(_results(work, chain(first, rest), jobs, scheduler, pack)) as results:
        yield from with_progress(results, total, doing)


def run_archive(
    work: Callable[[Found], R], archive: Archive, doing: str, jobs: int | None, scheduler: str | None
) -> Generator[tuple[str, R | Failure], None, None]:
    """`run` over the games of an archive: the label of each, with its result."""
    is_local = scheduler is None
    results = run(
        partial(_on_each_game, work),
        archive.with_small_files_unopened() if is_local else archive,
        doing=doing,
        jobs=jobs,
        scheduler=scheduler,
        pack=methodcaller("for_process" if is_local else "for_cluster"),
        size=attrgetter("size"),
    )
    with closing(results):
        for item, result in results:
            if isinstance(result, Failure):
                yield item.label, result
                continue
            games, skipped = result
            for name in skipped:
                archive.skip(name)
            yield from games


def _on_each_game(
    work: Callable[[Found], R], item: Found | Unopened
) -> tuple[list[tuple[str, R | Failure]], list[str]]:
    skipped: list[str] = []
    return [(found.label, attempt(work, found)) for found in item.games(skipped.append)], skipped


def _look_ahead(items: Iterator[T], size: Callable[[T], int]) -> tuple[list[T], int | None]:
    """The first items, if there is a terminal for a progress bar; and their number, if they are all."""
    first, held = list[T](), 0
    for item in items:
        first.append(item)
        held += size(item)
        if len(first) >= _COUNTED or held > _COUNTED_BYTES or not sys.stderr.isatty():
            return first, None
    return first, len(first)


def _results(
    work: Callable[[T], R],
    items: Iterator[T],
    jobs: int | None,
    scheduler: str | None,
    pack: Callable[[T], T | None],
) -> Generator[tuple[T, R | Failure], None, None]:
    if scheduler is None:
        alone = inf if (jobs or _cores()) == 1 else _SECONDS_ALONE if jobs is None else 0
        until = process_time() + alone
        while process_time() < until:
            if not (some := [*islice(items, 1)]):
                return
            yield from _here(work, some)
        if len(some := [*islice(items, 2)]) < 2:
            yield from _here(work, some)
            return
        items = chain(some, items)

    from eventcore_tools.batch.spreading import spread

    with closing(_pool(jobs, scheduler)) as pool:
        yield from spread(pool, work, items, pack)


def _here(work: Callable[[T], R], items: Iterable[T]) -> Iterator[tuple[T, R | Failure]]:
    for item in items:
        # What a game or a bot prints must not get into the output of --json.
        with redirect_stdout(sys.stderr):
            result = attempt(work, item)
        yield item, result


def _pool(jobs: int | None, scheduler: str | None) -> "Pool":
    if scheduler is not None:
        from eventcore_tools.batch.cluster import Cluster

        return Cluster(scheduler)
    from eventcore_tools.batch.processes import Processes

    return Processes(min(jobs or _cores(), _JOBS_A_CORE * _cores()))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
