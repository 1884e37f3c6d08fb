"""Every command's help and man page, held against its options."""
import re

import pytest

from harness import BUILD, ROOT, fabricmap, run

COMMANDS = sorted(path.stem for kind in ("native", "classic")
                  for path in (ROOT / "tools" / kind).glob("*.c"))


def with_includes(path):
    return re.sub(r"^\.\. include:: (\S+)", lambda found: with_includes(path.parent / found[1]),
                  path.read_text(), flags=re.MULTILINE)


def page_text(name):
    return with_includes(ROOT / "man" / f"{name}.8.rst")


def options_in_help(command):
    text = fabricmap(command, "--help").out
    return re.findall(r"^  (?:(-\w), |    )(--[\w-]+)", text, re.MULTILINE)


def test_the_overview_and_its_man_page_list_every_command():
    overview = fabricmap("--help").out
    assert len(COMMANDS) > 10
    for command in COMMANDS:
        assert f"\n  {command} " in overview and f"**fabricmap-{command}**" in page_text("fabricmap")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command):
    result = fabricmap(command, "--help")
    assert result.status == 0 and command in result.out.partition("\nExamples:\n")[2]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_man_page_has_just_the_options_of_the_help(command):
    page = page_text(f"fabricmap-{command}")
    options = options_in_help(command)
    assert [word for pair in options for word in pair if word and f"``{word}``" not in page] == []
    headings = "\n".join(re.findall(r"^``-.*(?=\n {4}\S)", page, re.MULTILINE))
    assert set(re.findall(r"``(--[\w-]+)``", headings)) <= {name for _, name in options}


def test_classic_names_work_through_their_links():
    classic = {path.stem for path in (ROOT / "tools/classic").glob("*.c")}
    assert {path.name for path in (BUILD / "compat").iterdir()} == classic
    assert run([BUILD / "compat/sminfo", "--help"]).out == fabricmap("sminfo", "--help").out


def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        result = fabricmap("links", "--from", ROOT / "sim-topologies/ring.topo", stdout=full)
    assert result.status == 3 and "cannot write standard output" in result.err
