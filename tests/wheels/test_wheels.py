"""The distributions that `nox -s build` made, each alone in a clean environment."""

import json
import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
PYTHONS = os.environ.get("OMNIBENCH_PYTHONS", "3.11").split()
SIBLINGS = {
    "spec": [],
    "producer": ["spec"],
    "scorer": ["spec"],
    "corpus": ["spec"],
    "cli": ["spec", "producer", "scorer", "corpus"],
}

TEST_TOOLS = {"producer": ["trio"], "scorer": ["jiwer"]}


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout


def wheel(name):
    (path,) = (ROOT / "dist").glob(f"{name}-*.whl")
    return path


def environment(folder, *requirements, python=PYTHONS[0]):
    run("uv", "venv", "--no-python-downloads", "--python", python, folder)
    run("uv", "pip", "install", "--compile-bytecode", "--python", folder / "bin/python", *requirements)
    return folder / "bin/python"


def lowest(packages):
    """Each outside dependency, pinned at the lowest version that is declared."""
    for package in packages:
        project = tomllib.loads((ROOT / f"packages/omnibench-{package}/pyproject.toml").read_text())[
            "project"
        ]
        lines = project["dependencies"] + project.get("optional-dependencies", {}).get("validate", [])
        for requirement in map(Requirement, lines):
            applies = not requirement.marker or requirement.marker.evaluate({"python_version": PYTHONS[0]})
            if applies and not requirement.name.startswith("omnibench"):
                (floor,) = (clause.version for clause in requirement.specifier if clause.operator == ">=")
                yield f"{requirement.name}=={floor}"


@pytest.mark.parametrize(
    ("python", "versions"), [(PYTHONS[0], "newest"), (PYTHONS[-1], "newest"), (PYTHONS[0], "lowest")]
)
@pytest.mark.parametrize("package", SIBLINGS)
def test_a_package_passes_its_tests_with_only_its_dependencies(tmp_path, package, python, versions):
    packages = [package, *SIBLINGS[package]]
    tools = ["pytest", "pytest-xdist", "hypothesis", *TEST_TOOLS.get(package, [])]
    pins = lowest(packages) if versions == "lowest" else []
    interpreter = environment(
        tmp_path / "env", *(wheel(f"omnibench_{name}") for name in packages), *tools, *pins, python=python
    )
    run(
        interpreter,
        "-m",
        "pytest",
        "--quiet",
        "--numprocesses=auto",
        ROOT / f"packages/omnibench-{package}/tests",
        cwd=ROOT,
    )


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_root_distribution_works_with_the_checkout_gone(tmp_path, source):
    run("git", "clone", "--quiet", ROOT, tmp_path / "checkout")
    run(shutil.which("python"), "-m", "venv", tmp_path / "env")
    run(
        tmp_path / "env/bin/pip",
        "install",
        wheel("omnibench") if source == "wheel" else f"git+file://{tmp_path}/checkout",
    )
    shutil.rmtree(tmp_path / "checkout")
    options = {"cwd": tmp_path, "env": os.environ | {"OMNIBENCH_HOME": str(tmp_path / "home")}}
    result = json.loads(run(tmp_path / "env/bin/omnibench", "bench", "--out", "run", "--json", **options))
    assert result["counts"]["ok"] == 11
    run(tmp_path / "env/bin/omnibench", "validate", "run", **options)
    run(tmp_path / "env/bin/omnibench", "report", "run", "--out", "report.html", **options)
    run(
        tmp_path / "env/bin/python",
        "-c",
        "import omnibench_spec as s; s.schema_validator('result')",
        **options,
    )


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
def test_the_root_wheel_installs_without_a_compiler(tmp_path, python):
    command = environment(
        tmp_path / "env", "--only-binary=:all:", wheel("omnibench"), python=python
    ).with_name("omnibench")
    options = {"cwd": tmp_path, "env": os.environ | {"OMNIBENCH_HOME": str(tmp_path / "home")}}
    (tmp_path / "pairs.csv").write_text("ref,hyp\none cat,one hat\n")
    scored = json.loads(run(command, "wer", "pairs.csv", "--language", "en", "--json", **options))
    assert scored["accuracy"]["wer"]["rate"] == 0.5
    run(command.with_name("python"), "-c", "from omnibench.adapters import OpenAIChat")
    if python == "3.14":  # pocketsphinx has no wheel for it
        refused = subprocess.run([command, "bench"], capture_output=True, text=True, **options)
        assert refused.returncode == 2 and "pip install faster-whisper" in refused.stderr
    else:
        assert json.loads(run(command, "bench", "--limit", 2, "--json", **options))["counts"]["ok"] == 2


def test_a_host_and_a_scorer_each_need_only_the_spec(tmp_path):
    corpus, host, scorer = (
        environment(tmp_path / name, wheel("omnibench_spec"), wheel(f"omnibench_{name}"))
        for name in ("corpus", "producer", "scorer")
    )
    options = {"cwd": tmp_path, "env": os.environ | {"OMNIBENCH_HOME": str(tmp_path / "home")}}
    run(
        corpus,
        "-c",
        "import omnibench_corpus as c; c.prepare('asr.librispeech.slice.en.v1', 'slice')",
        **options,
    )
    run(host, ROOT / "examples/host.py", "slice", "run.jsonl", **options)
    assert "numpy" not in run("uv", "pip", "freeze", "--python", host)
    program = "import omnibench_scorer as s; print(s.score('slice', 'slice', 'run.jsonl').counts.ok)"
    assert run(scorer, "-c", program, **options) == "11\n"
