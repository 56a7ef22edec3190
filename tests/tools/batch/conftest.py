"""An archive, and a game that misbehaves on request."""

import shutil

import pytest

from tests.support import ROOT, random_game, run
from tests.tools.batch import moody
from tests.tools.batch.running import verdicts


@pytest.fixture(scope="session")
def plugin(tmp_path_factory):
    """A folder in which the game "moody" is installed."""
    folder = tmp_path_factory.mktemp("plugin")
    shutil.copy(moody.__file__, folder)
    (info := folder / "moody-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: moody\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[eventcore.games]\nmoody = moody:GAME\n")
    return folder


@pytest.fixture(scope="module", autouse=True)
def _installed(plugin):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(plugin))
        patch.syspath_prepend(plugin)
        yield


@pytest.fixture
def mood(plugin):
    yield plugin / "mood"
    for file in [*plugin.glob("mood"), *plugin.glob("hanging-*")]:
        file.unlink()


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    """Forty logs with the one that acts up in their middle, and some of every other kind of file."""
    folder = tmp_path_factory.mktemp("archive")
    for n in range(40):
        random_game(moody.GAME, players=3 if n == 20 else 2, seed=str(n)).save(folder / f"game-{n:02}.jsonl")
    random_game("talent-show").save(folder / "show.jsonl.gz")
    (folder / "game-07.jsonl").write_bytes((folder / "game-07.jsonl").read_bytes()[:-30])
    shutil.copy(ROOT / "tests/cases/peng/illegal-safe-zone.txt", folder)
    # This is used for the record above without being named, and workers of a cluster do not have it.
    shutil.copy(ROOT / "src/games/peng/components.toml", folder / "peng.toml")
    shutil.copy(ROOT / "src/games/peng/components.toml", folder / "board.toml")
    (folder / "own-board.txt").write_text("game: peng\nplayers: Red, Blue\ncomponents: board.toml\nRed 3\n")
    return folder


@pytest.fixture(scope="session")
def alone(archive, plugin):
    """What one process says of the archive, with the game on its best behaviour."""
    done = run("validate", archive, "--json", env={"PYTHONPATH": str(plugin)})
    assert set(verdicts(done).values()) == {"valid", "consistent", "illegal", "unreadable"}
    return done
