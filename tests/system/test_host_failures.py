"""A full disk, a closed pipe or a failed allocation gives an error, and spoils no earlier file."""
import os
import re
import resource

import pytest

from harness import BUILD, TOPOLOGIES, Sim
from plans import workbook

FABRIC = TOPOLOGIES / "leaf-spine.topo"
EARLIER = "what an earlier run saved\n"

# Each saves the file "saved".
SAVING = [
    "snapshot saved", "snapshot --from good.json saved", "export plan --output saved",
    "export slurm --output saved", "export dot --output saved", "export ibsim --output saved",
    "export name-map --output saved", "check --html saved", "check --junit saved",
    "cabling --plan plan.csv --html saved", "diff good.json --html saved",
    "counters --prometheus --output saved", "ibnetdiscover saved", "ibnetdiscover --cache saved",
    "snapshot --from good.json --anonymize saved",
]
PRINTING = [
    "check --job node[01-05]",
    "links", "links --json", "check", "check --json --routes --partitions", "sm", "counters",
    "counters --prometheus", "cabling --plan plan.csv", "cabling --plan plan.xlsx --json",
    "diff good.json", f"links --from {FABRIC}", "ibnetdiscover", "iblinkinfo", "ibqueryerrors",
    "dump_fts", "ibtracert 9 12", "saquery", "sminfo", "perfquery 3 1", "smpquery portinfo 3 1",
    "check --site site.conf", "local --site site.conf",
]
# Times, and counts that the queries themselves raise.
CHANGING = re.compile(r"[0-9a-f]{32,}| *[\d.e-]*\d(?: ?[kMG]?B)? *")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("work")


@pytest.fixture(scope="module")
def sim(folder):
    with Sim(FABRIC) as sim:
        sim.fabricmap("snapshot", folder / "good.json")
        plan = sim.fabricmap("export", "plan").out
        (folder / "plan.csv").write_text(plan)
        (folder / "plan.xlsx").write_bytes(
            workbook({"Cables": [row.split(",") for row in plan.splitlines()]}))
        (folder / "site.conf").write_text("expect = node*=4xHDR\nallow-sm = sm02\nplan = plan.csv\nignore = pcie-*\n")
        sim.control("unplug", "node05")
        sim.control("set-counter", "node01", "SymbolErrorCounter=5000")
        yield sim


def failure_status(line):
    return 255 if (BUILD / "compat" / line.split()[0]).exists() else 3


def assert_earlier_file_is_whole(folder):
    assert (folder / "saved").read_text() == EARLIER
    assert not list(folder.glob("*.tmp"))


@pytest.mark.parametrize("line", SAVING)
def test_a_disk_that_fills_up_keeps_the_earlier_file(sim, folder, line):
    (folder / "saved").write_text(EARLIER)
    # The limit would also cut short the files in which a coverage build keeps its counts.
    result = sim.fabricmap(*line.split(), cwd=folder, env={"GCOV_PREFIX": os.devnull},
                           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert result.status == failure_status(line) and "cannot write" in result.err, result.err
    assert_earlier_file_is_whole(folder)


@pytest.mark.parametrize("line", PRINTING)
def test_output_that_is_lost_is_an_error(sim, folder, line):
    with open("/dev/full", "w") as full:
        result = sim.fabricmap(*line.split(), cwd=folder, stdout=full)
    assert result.status == failure_status(line) and "cannot write" in result.err, result.err
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        assert sim.fabricmap(*line.split(), cwd=folder, stdout=pipe).status == failure_status(line)


def allocations_to_fail():
    """A spread of them. EVERY_ALLOCATION=1 tries each, which takes many minutes."""
    number = 1
    while True:
        yield number
        number += 1 if os.environ.get("EVERY_ALLOCATION") else 1 + number // 2


@pytest.mark.parametrize("line", SAVING + PRINTING)
def test_a_failed_allocation_is_an_error_or_harmless(sim, folder, line):
    def outcome(number):
        (folder / "saved").write_text(EARLIER)
        result = sim.fabricmap(*line.split(), cwd=folder, preload="failing_allocation",
                               env={"FAIL_ALLOCATION": number})
        text = result.out + (folder / "saved").read_text(errors="replace")
        return result, CHANGING.sub("N", text)

    usual, usual_text = outcome(0)
    errors = 0
    for number in allocations_to_fail():
        result, text = outcome(number)
        if "no allocation failed" in result.err:
            break
        if (result.status, text) != (usual.status, usual_text):
            # As the original does, iblinkinfo ends with 1 if it cannot scan.
            statuses = (1, 255) if line == "iblinkinfo" else (failure_status(line),)
            assert result.status in statuses, f"allocation {number}: {result.err}"
            # Stale metrics would look healthy, so a failed sweep saves that it failed.
            if "sweep_success 0\n" not in (folder / "saved").read_text(errors="replace"):
                assert_earlier_file_is_whole(folder)
            errors += 1
    assert errors
