"""The manual tells the truth: its examples run, its links lead somewhere, its options exist.

The `console` blocks of a page run in order on one simulated leaf-spine.topo. Each line that a block
shows must be printed, in that order; "..." stands for anything. A comment "setup: COMMAND" runs
unseen, and "sim: OPTIONS" starts a fresh simulator with those options.
"""
import re
import shlex
from contextlib import ExitStack
from functools import lru_cache

import pytest

from harness import ROOT, TOPOLOGIES, Sim, fabricmap

PAGES = [ROOT / "README.md", TOPOLOGIES / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
STEP = re.compile(r"^<!-- (setup|sim):(.*?) -->$|^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def assert_shown(shown, printed):
    lines = iter(" ".join(line.split()) for line in printed.splitlines())
    for line in shown.splitlines():
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in line.split("..."))
        if pattern.strip(".*"):
            assert any(re.fullmatch(pattern, found) for found in lines), f"{line}\nis not in\n{printed}"


@each([page for page in PAGES if "```console" in page.read_text()])
def test_examples_print_what_is_shown(page, tmp_path):
    (tmp_path / "sim-topologies").symlink_to(TOPOLOGIES)
    with ExitStack() as stack:
        sim = None
        for kind, argument, block in STEP.findall(page.read_text()):
            if kind == "sim" or not sim:
                stack.close()
                options = shlex.split(argument) if kind == "sim" else []
                sim = stack.enter_context(Sim(TOPOLOGIES / "leaf-spine.topo", *options))
            if kind == "setup":
                result = sim.run(["bash", "-ec", argument], cwd=tmp_path)
                assert result.status == 0, result.err
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
                result = sim.run(["bash", "-c", f"exec 2>&1; {command}"], cwd=tmp_path)
                assert result.status in ((0, 1) if shown.strip() else (0,)), result.out
                assert_shown(shown, result.out)


@each(PAGES)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in readme] == []


@lru_cache
def help_of(command):
    return fabricmap(command, "--help").out


@each(PAGES)
def test_quoted_options_exist(page):
    lines = re.findall(r"(?:`|\$ |^ +)fabricmap (\w+)((?:(?! -- )[^`|;#\n])*)", page.read_text(), re.M)
    assert [(command, option) for command, rest in lines for option in re.findall(r"--[\w-]+", rest)
            if f"{option} " not in help_of(command)] == []
