"""The examples of this manual and of each released one run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("packages/*/README.md"))]
PAGES = [*MANUAL, ROOT / "CONTRIBUTING.md", *ROOT.glob("*/README.md"), *ROOT.glob("examples/*/README.md")]
RELEASES = {
    "0.1.0": "9349384e2910f9474a412dcc3f0a2145db41ed18",
    "0.2.0": "75e7408ca7450af075ddf46b4cfb37717315e42a",
}
BLOCK = re.compile(r"^(<!-- not run: .* -->\n)?```(\w*)\n((?s:.*?))^```", re.MULTILINE)


def program(text):
    """A page's Python blocks and shell blocks as one Python program."""
    steps = [
        code
        if language == "python"
        else f"__import__('subprocess').run(['bash', '-ec', {code!r}], check=True)"
        for skipped, language, code in BLOCK.findall(text)
        if language in ("python", "sh") and not skipped
    ]
    return "\n".join(steps)


def released_pages():
    """Each released manual, from the history. A copy of the tree without one has none."""

    def git(*arguments):
        return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, encoding="utf-8").stdout

    for version, commit in RELEASES.items():
        for name in git("ls-tree", "--name-only", commit, "README.md", "docs/").split():
            if name.endswith(".md"):
                yield f"{version}/{name}", git("show", f"{commit}:{name}")


TEXTS = {page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8") for page in MANUAL}
# A program that several manuals share runs once, under its newest name.
NAMES = {program(text): name for name, text in [*released_pages(), *TEXTS.items()] if program(text)}


@pytest.mark.parametrize("code", NAMES, ids=NAMES.get)
def test_examples_run(code, tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"OMNIBENCH_HOME": str(tmp_path / "home"), "PATH": path}
    command = [sys.executable, "-c", code]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def leads_somewhere(page, path, anchor):
    target = page.parent / path if path else page
    if not anchor or not target.exists():
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
    return anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_links_lead_to_files_and_headings():
    links = [
        (page, path, anchor)
        for page in PAGES
        for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8"))
    ]
    assert links and [link for link in links if not leads_somewhere(*link)] == []
