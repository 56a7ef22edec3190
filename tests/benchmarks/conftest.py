import pytest


@pytest.fixture
def benchmark(benchmark, request, capsys):
    """Prints `extra_info` as soon as each benchmark ends, so that a failure or a Ctrl-C loses no figure."""
    yield benchmark
    if benchmark.enabled:
        with capsys.disabled():
            print(f"\n\n{request.path.stem}: {request.node.name}")
            for label, figure in benchmark.extra_info.items():
                print(f"  {label:<72} {figure}")
