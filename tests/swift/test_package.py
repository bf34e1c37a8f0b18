"""The Swift SDK as an app gets it: a git dependency, and the hosts that its two pages show."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import omnibench_spec as spec

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(
    not shutil.which("swift") and os.environ.get("CI") != "true", reason="there is no `swift` on the PATH"
)

# What the page leaves to its reader.
ENGINES = """
final class SpeechEngine {
    func decode(_ samples: [Float], language: String) throws -> String { "heard \\(samples.count)" }
}

final class TextEngine {
    func complete(_ prompt: String, maxTokens: Int?) throws -> (
        text: String, firstTokenSeconds: Double, decodeSeconds: Double, prompt: Int, generated: Int, reused: Int
    ) { ("answer", 0, 0, 1, 1, 0) }
    func clearCache() {}
}
"""


def test_a_package_outside_the_checkout_builds_and_runs_the_documented_host(tmp_path):
    repository, app = tmp_path / "omnibench", tmp_path / "app"
    shutil.copytree(ROOT / "swift", repository / "swift", ignore=shutil.ignore_patterns(".build"))
    shutil.copy(ROOT / "Package.swift", repository)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-q", "-b", "main"], ["add", "."], ["commit", "-q", "-m", "Add the SDK"]):
        subprocess.run([*git, *arguments], cwd=repository, check=True)

    pages = "".join((ROOT / name).read_text() for name in ("docs/swift.md", "swift/README.md"))
    blocks = re.findall(r"^```swift\n(.*?)^```", pages, re.DOTALL | re.MULTILINE)
    (app / "Sources/App").mkdir(parents=True)
    from_git = re.search(r"`(\.package\(url.*?)`", pages)[1].replace("URL/omnibench.git", repository.as_uri())
    (app / "Package.swift").write_text(re.sub(r"\.package\(.*?\)", from_git, blocks[0]))
    (app / "Sources/App/Engines.swift").write_text(ENGINES)
    (app / "Sources/App/main.swift").write_text(
        "\n".join(block for block in blocks if ".package(" not in block)
    )
    prepare = ["prepare", "asr.librispeech.slice.en.v1", "--limit", "2", "--out", "dataset"]
    environment = os.environ | {"OMNIBENCH_HOME": str(tmp_path / "home")}
    subprocess.run([sys.executable, "-m", "omnibench_cli", *prepare], cwd=app, env=environment, check=True)

    subprocess.run(
        ["swift", "run", "--disable-dependency-cache", "--disable-index-store"], cwd=app, check=True
    )
    clips = spec.read_manifest(app / "dataset").samples
    heard = [f"heard {round(clip.duration_s * spec.SAMPLE_RATE)}" for clip in clips]
    assert [record.text for record in spec.read_artifact(app).records] == heard
    assert spec.validate(app / spec.ARTIFACT_FILE) == []
