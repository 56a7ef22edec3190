import compileall
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.postgres import Cluster

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    Cluster.flushes = config.getoption("benchmark_enable")
    # Many tests start the command. Where Python writes no bytecode by itself, each would compile it anew.
    if not hasattr(config, "workerinput"):
        for folder in ("src", "tools"):
            compileall.compile_dir(config.rootpath / folder, quiet=2)


def pytest_itemcollected(item):
    if item.path.parent.name == "benchmarks":
        item.add_marker(pytest.mark.slow)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A test may skip on a machine that lacks a program, but never in CI, which installs them all."""
    report = yield
    if report.skipped and os.environ.get("EVENTCORE_NO_SKIPS") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure here. {report.longrepr[2]}"
    return report
