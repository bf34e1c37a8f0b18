"""The project's tasks. `nox -s check` is the release gate."""

import os
import shutil
from pathlib import Path

import nox

nox.options.sessions = ["check"]
nox.options.reuse_existing_virtualenvs = True

PROJECT = nox.project.load_toml("pyproject.toml")
PACKAGES = sorted(Path("packages").glob("omnibench-*"))
PINS = ("--constraint", "constraints.txt")
PYTHONS = ("3.11", "3.13")
SLOW_TESTS = ("tests/browser", "tests/engines", "tests/ray", "tests/wheels")


def install(session: nox.Session, group: str, *more: str, project: str = ".") -> None:
    session.install(*PINS, "--editable", project, *nox.project.dependency_groups(PROJECT, group), *more)
    session.env["PYTHONDONTWRITEBYTECODE"] = ""  # the tests start the command hundreds of times


@nox.session
def check(session: nox.Session) -> None:
    """Lint, types, schemas, lockstep, import direction, generated files, Swift and tests."""
    install(session, "check")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("mypy")
    for tool in ("lockstep", "imports", "freshness"):
        session.run("python", f"tools/{tool}.py")
    if shutil.which("swift"):
        session.run("swift", "test", "-Xswiftc", "-warnings-as-errors", external=True)
    elif os.environ.get("CI") == "true":
        session.error("CI must test the Swift SDK, and there is no `swift` on the PATH.")
    else:
        session.warn("SKIPPED: the Swift SDK's tests, since there is no `swift` on the PATH.")
    ignored = [f"--ignore={folder}" for folder in SLOW_TESTS]
    session.run("pytest", "--quiet", "--numprocesses=auto", "--dist=worksteal", *ignored, *session.posargs)


@nox.session
def codegen(session: nox.Session) -> None:
    """Generate omnibench-spec's structs from the schemas."""
    session.install(*PINS, *nox.project.dependency_groups(PROJECT, "codegen"))
    session.run("python", "tools/codegen.py")


@nox.session
def fixtures(session: nox.Session) -> None:
    """Generate the goldens."""
    install(session, "test")
    for script in sorted(Path("fixtures").glob("*/generate.py")):
        session.run("python", script)


@nox.session
def build(session: nox.Session) -> None:
    """Make an sdist of each package and of the root in dist/, and a wheel from each sdist."""
    session.install(*PINS, "build")
    shutil.rmtree("dist", ignore_errors=True)
    for project in (*PACKAGES, Path()):
        session.run("python", "-m", "build", "--outdir", "dist", project, silent=True)


@nox.session(requires=["build"])
def wheels(session: nox.Session) -> None:
    """Test each wheel alone in a clean environment: on the oldest and newest Python, and at its lowest versions."""
    session.install(*PINS, "pytest", "uv")
    session.run(
        "pytest", "--verbose", "tests/wheels", *session.posargs, env={"OMNIBENCH_PYTHONS": " ".join(PYTHONS)}
    )


@nox.session
def engines(session: nox.Session) -> None:
    """Run real models through the adapters. It downloads them, and needs llama-server."""
    install(session, "test", "gguf", project=".[transformers,faster-whisper]")
    session.run("pytest", "--capture=no", "tests/engines", *session.posargs)


@nox.session
def browser(session: nox.Session) -> None:
    """Open reports in headless Chromium."""
    install(session, "test", "playwright")
    session.run("pytest", "tests/browser", *session.posargs)


@nox.session
def ray(session: nox.Session) -> None:
    """Spread shards over a local Ray cluster."""
    install(session, "test", "ray")
    session.run("pytest", "tests/ray", *session.posargs)
