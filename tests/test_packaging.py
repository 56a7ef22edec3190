"""The distribution works outside the checkout, with its data files and only the dependencies it declares."""

import os
import re
import shutil
import subprocess
import sys
from importlib import metadata

import pytest
from packaging.requirements import Requirement

from tests.postgres import cluster
from tests.support import ROOT

pytestmark = pytest.mark.slow


def call(*command, **settings):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(site, *requirement):
    pip = sys.executable, "-m", "pip"
    call(*pip, "install", "--no-deps", "--no-build-isolation", "--target", site, *requirement)
    return site


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder / "dist", ROOT)
    return install(folder / "site", *(folder / "dist").glob("*.whl"))


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("This needs git, and a checkout that has its history.")
    return install(tmp_path_factory.mktemp("git"), f"git+{ROOT.as_uri()}")


@pytest.fixture(params=["from_wheel", "from_git"])
def site(request):
    return request.getfixturevalue(request.param)


def needs(distribution, extras):
    """What pip would install for a distribution with those extras, taken from the tests' own environment."""
    for need in map(Requirement, distribution.requires or []):
        if not need.marker or any(need.marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            yield (needed := metadata.distribution(need.name))
            yield from needs(needed, need.extras)


def python_with(site, folder, *arguments, extras=()):
    """Runs a Python that can import the installed copy and what that declares, and nothing else."""
    links = site.with_name("-".join((site.name, "needs", *extras)))
    if not links.exists():
        links.mkdir()
        [ours] = metadata.distributions(path=[str(site)])
        tops = {file.parts[0]: each for each in needs(ours, extras) for file in each.files}
        for top in tops.keys() - {"..", "__pycache__"}:
            (links / top).symlink_to(tops[top].locate_file(top))
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (site, links)))}
    return call(sys.executable, "-S", *arguments, env=env, cwd=folder)


APP = """
import pickle

import games
from eventcore import Match, validate
from eventcore.games.peng import GAME, Walk
from eventcore.games.peng.events import Advanced
from eventcore.games.talent_show import Perform

match = Match.new("peng", ["Red", "Blue"], seed="app")
move = next(move for move in match.legal_moves() if isinstance(move, Walk))
match = pickle.loads(pickle.dumps(match.play("Red", move)))
assert match.game is GAME and isinstance(match.entry(1).events[0], Advanced)
assert isinstance(Match.new("talent-show", ["Red", "Blue"]).legal_moves()[0], Perform)
print(games.OWNER, validate(match).verdict, match.drawing()[:4])
"""


@pytest.mark.parametrize("own", ["games.py", "games/__init__.py"])
def test_an_app_with_a_games_of_its_own_plays_ours(site, tmp_path, own):
    (tmp_path / own).parent.mkdir(exist_ok=True)
    (tmp_path / own).write_text("OWNER = 'app'")
    (tmp_path / "app.py").write_text(APP)
    assert python_with(site, tmp_path, "app.py") == "app valid <svg\n"


def test_an_install_has_no_top_level_package_but_our_two(site):
    assert {path.parent.name for path in site.glob("*/py.typed")} == {"eventcore", "eventcore_tools"}
    assert {path.parent.name for path in site.glob("*/*.py")} == {"eventcore", "eventcore_tools"}


def assert_typed(folder, path):
    """The README's example passes `mypy --strict`, and a misspelt field of the game's state does not."""
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    (folder / "games.py").write_text("")
    (folder / "right.py").write_text(
        f"{example}space: str = match.state.hedgehogs[0].space\nloaded: Match = Match.load('game.jsonl')\n"
    )
    (folder / "wrong.py").write_text(f"{example}print(match.at(1).state.hedgehog)\n")
    mypy = sys.executable, "-m", "mypy", "--strict"
    env = os.environ | {"PYTHONPATH": str(path)}
    done = subprocess.run(
        [*mypy, "right.py", "wrong.py"], cwd=folder, env=env, capture_output=True, text=True
    )
    [error] = [line for line in done.stdout.splitlines() if "error:" in line]
    assert re.match(r'wrong.py:\d+: error: "Table" has no attribute "hedgehog"', error)


def test_the_readmes_example_is_strictly_typed(site, tmp_path):
    assert_typed(tmp_path, site)


def test_a_strict_editable_install_is_typed_too(tmp_path):
    checkout = tmp_path / "checkout"
    for folder in ("src", "tools"):
        shutil.copytree(ROOT / folder, checkout / folder)
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, checkout)
    site = install(tmp_path / "site", "--editable", checkout, "--config-settings", "editable_mode=strict")
    [links] = site.glob("*.pth")
    assert_typed(tmp_path, links.read_text().strip())


def test_an_installed_copy_simulates_validates_replays_and_compares(site, tmp_path):
    def python(*arguments):
        return python_with(site, tmp_path, *arguments)

    def eventcore(*arguments):
        return python(site / "bin/eventcore", *arguments)

    assert python("-c", "import eventcore; print(eventcore.__file__)").startswith(str(site))
    for game in ("peng", "talent-show"):
        eventcore("simulate", game, "--games", 2, "--seed", "installed", "-o", game)
        first = min((tmp_path / game).iterdir())
        assert "2 games: 2 valid" in eventcore("validate", game)
        assert " wins." in eventcore("replay", first)
        eventcore("export", first, "-o", f"{game}.txt")
        assert "The same game" in eventcore("diff", first, f"{game}.txt")
        eventcore("export", first, "-o", f"{game}.html")
        assert "<svg" in (tmp_path / f"{game}.html").read_text(encoding="utf-8")


AT_THE_DESK = """
import json
import subprocess
import sys
from urllib.request import ProxyHandler, Request, build_opener

fetch = build_opener(ProxyHandler({})).open
command = [sys.executable, "-S", "-m", "eventcore_tools", "desk", ".", "--no-browser"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as desk:
    try:
        address = [desk.stdout.readline().strip() for _ in range(2)][-1].partition("#")[0]
        print(*(len(fetch(address + asset).read()) for asset in sys.argv[1:]))
        asked = json.dumps({"place": {"file": "miscount.txt", "number": None}, "at_a_fault": True}).encode()
        print(fetch(Request(address + "show", asked, {"Content-Type": "application/json"})).read())
    finally:
        desk.kill()
"""


def test_the_desk_of_an_installed_copy_serves_its_assets_and_shows_a_fault(site, tmp_path):
    folders = {"": "tools/eventcore_tools/desk/assets", "pages/": "src/eventcore/pages/assets"}
    assets = {at + path.name: path for at, folder in folders.items() for path in (ROOT / folder).iterdir()}
    shutil.copy(ROOT / "replays/disputes/miscount.txt", tmp_path)
    sizes, screen = python_with(site, tmp_path, "-c", AT_THE_DESK, *assets).splitlines()
    assert sizes.split() == [str(path.stat().st_size) for path in assets.values()]
    assert "Red cannot end on s3" in screen


IN_POSTGRES = """
import sys

from eventcore import Match, open_store, validate

with open_store(sys.argv[1]) as store:
    store.create("table", Match.new("peng", ["Red", "Blue"], seed="demo"))
    print(validate(store.play("table", "Red", "3 to 3")).verdict)
"""
AN_EPISODE = """
from eventcore import validate
from eventcore.games import peng_v0

env = peng_v0.env(players=3)
env.reset(seed=1)
for agent in env.agent_iter():
    seen, _, terminated, truncated, _ = env.last()
    env.step(None if terminated or truncated else int(seen["action_mask"].argmax()))
print(validate(env.match).verdict)
"""
ON_A_CLUSTER = """
import sys

from distributed import LocalCluster
from eventcore_tools import main

local = {"host": "127.0.0.1", "protocol": "tcp", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
with LocalCluster(n_workers=1, processes=False, dashboard_address=None, **local) as cluster:
    sys.argv[1:] = ["validate", sys.argv[1], "--scheduler", cluster.scheduler_address]
    main()
"""


def test_the_postgres_extra_stores_a_move(site, tmp_path):
    address = cluster().new_store()
    assert python_with(site, tmp_path, "-c", IN_POSTGRES, address, extras=["postgres"]) == "valid\n"


def test_the_pettingzoo_extra_plays_an_episode(site, tmp_path):
    assert python_with(site, tmp_path, "-c", AN_EPISODE, extras=["pettingzoo"]) == "valid\n"


def test_the_dask_extra_validates_on_a_cluster(site, tmp_path):
    log = ROOT / "replays/peng-photo-finish.jsonl"
    assert ": valid" in python_with(site, tmp_path, "-c", ON_A_CLUSTER, log, extras=["dask"])


def test_the_parquet_extra_writes_a_table_and_is_asked_for_before_any_work(site, tmp_path):
    command = ("-m", "eventcore_tools", "table", ROOT / "replays/peng-photo-finish.jsonl", "-o", "t.parquet")
    with pytest.raises(AssertionError, match=r"eventcore-games\[parquet\]"):
        python_with(site, tmp_path, *command)
    assert "Wrote t.parquet: 1 row." in python_with(site, tmp_path, *command, extras=["parquet"])


def test_without_its_extra_a_feature_says_what_to_install(from_wheel, tmp_path):
    with pytest.raises(AssertionError, match=r"MissingExtra: .*\[pettingzoo\]"):
        python_with(from_wheel, tmp_path, "-c", AN_EPISODE)
