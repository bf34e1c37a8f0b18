"""Check that the generated structs and the goldens are what their generators make today."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GENERATORS = {
    ROOT / "tools/codegen.py": (ROOT / "packages/omnibench-spec/src/omnibench_spec/_generated", "codegen"),
    **{script: (script.parent, "fixtures") for script in sorted(ROOT.glob("fixtures/*/generate.py"))},
}


def problems() -> Iterator[str]:
    for script, (folder, session) in GENERATORS.items():
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run([sys.executable, script, scratch], check=True)
            for made in sorted(path for path in Path(scratch).rglob("*") if path.is_file()):
                kept = folder / made.relative_to(scratch)
                if not kept.is_file() or kept.read_bytes() != made.read_bytes():
                    yield f"{kept.relative_to(ROOT)} is stale. Run `nox -s {session}`, and read the difference."


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or None)
