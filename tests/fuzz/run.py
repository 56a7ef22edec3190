"""Fuzzes one reader with atheris. Further arguments are libFuzzer's.

python -m tests.fuzz.run {log,record,files,components,pbn,lin} -max_total_time=600
"""

import sys
import tempfile
from pathlib import Path

import atheris


def main(target, *flags):
    with atheris.instrument_imports(include=["eventcore"]):
        import eventcore.games.bridge
        import eventcore.games.peng
        import eventcore.games.talent_show  # noqa: F401 (the registry would import it later, uninstrumented)
        from eventcore._judge import questions  # noqa: F401
        from eventcore._judge import records as judged_records  # noqa: F401
        from eventcore._sources import archives, record_end  # noqa: F401 (so would the reader)
        from tests.fuzz import targets

    folder = Path(tempfile.mkdtemp(prefix=f"fuzz-{target}-"))
    for number, example in enumerate(targets.examples(target)):
        (folder / str(number)).write_bytes(example)
    limits = ["-timeout=20", "-rss_limit_mb=1024", "-max_len=12288", "-print_final_stats=1"]
    arguments = [sys.argv[0], str(folder), f"-artifact_prefix={folder}/", *limits, *flags]
    atheris.Setup(arguments, targets.TARGETS[target])
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
