"""The distribution works outside the checkout, with its data files and without its extras' imports."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support import ROOT


def call(*command, **settings):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(params=["wheel", "git URL"])
def requirement(request, tmp_path):
    if request.param == "wheel":
        call(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path / "dist", ROOT)
        return next((tmp_path / "dist").glob("*.whl"))
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("This needs git, and a checkout that has its history.")
    return f"git+{ROOT.as_uri()}"


def test_an_installed_copy_simulates_validates_replays_and_compares(requirement, tmp_path):
    site = tmp_path / "site"
    call(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        site,
        requirement,
    )
    # Without `site`, Python finds the dependencies on this path, but not the checkout.
    env = os.environ | {"PYTHONPATH": os.pathsep.join((str(site), sysconfig.get_path("purelib")))}

    def python(*arguments):
        return call(sys.executable, "-S", *arguments, env=env, cwd=tmp_path)

    def eventcore(*arguments):
        return python(site / "bin/eventcore", *arguments)

    assert python("-c", "import eventcore; print(eventcore.__file__)").startswith(str(site))
    assert all(
        (site / package / "py.typed").exists() for package in ("eventcore", "games", "eventcore_tools")
    )
    for game in ("peng", "talent-show"):
        eventcore("simulate", game, "--games", 2, "--seed", "installed", "-o", game)
        first = min((tmp_path / game).iterdir())
        assert "2 games: 2 valid" in eventcore("validate", game)
        assert " wins." in eventcore("replay", first)
        eventcore("export", first, "-o", f"{game}.txt")
        assert "The same game" in eventcore("diff", first, f"{game}.txt")
        eventcore("export", first, "-o", f"{game}.html")
        assert "<svg" in (tmp_path / f"{game}.html").read_text(encoding="utf-8")
