"""Dependencies go one way, as docs/architecture.md says."""
import re
from pathlib import Path

import pytest

from harness import BUILD, ROOT, run

LIBRARY = ROOT / "libfabricmap"


def folder_of(source):
    return source.relative_to(LIBRARY).parts[0]


@pytest.fixture(scope="module")
def allowed():
    table = (ROOT / "docs/architecture.md").read_text().partition("| Folder | Job |")[2]
    rows = [re.findall(r"`(\w+)`", row) for row in re.findall(r"^\| (`.*?) \|", table.split("\n\n")[0], re.M)]
    return {"rdma": {"base", "rdma"}} | {folder: {folder, *sum(rows[:index], [])}
                                         for index, row in enumerate(rows) for folder in row}


@pytest.fixture(scope="module")
def calls():
    """Each (file, symbol, folder that defines it). The folder is None for another library's."""
    objects = BUILD / "libfabricmap/CMakeFiles/fabricmap_objects.dir"
    files = [f"{source.relative_to(LIBRARY)}.o" for source in LIBRARY.rglob("*.c") if folder_of(source) != "rdma"]
    result = run(["nm", "--print-file-name", "--portability", "--extern-only", *files], cwd=objects)
    assert result.status == 0, result.err
    symbols = re.findall(r"^(\S+)\.o: (\S+) (\w)", result.out, re.M)
    homes = {symbol: Path(file).parts[0] for file, symbol, kind in symbols if kind != "U"}
    return [(Path(file), symbol, homes.get(symbol)) for file, symbol, kind in symbols if kind == "U"]


def test_a_folder_includes_only_from_rows_above_its_own(allowed):
    assert [(str(path), folder) for path in LIBRARY.rglob("*.[ch]")
            for folder in re.findall(r'^#include "(\w+)/', path.read_text(), re.M)
            if folder not in allowed[folder_of(path)] | {"private"}] == []


def test_a_folder_calls_only_rows_above_its_own(allowed, calls):
    """Includes do not show a call that is made through a public or a private header."""
    assert (Path("scan/jobs.c"), "fm_wait", "transport") in calls
    assert [(file, symbol) for file, symbol, home in calls if home and home not in allowed[file.parts[0]]] == []


def test_reports_send_nothing_and_change_no_fabric(calls):
    changes = r"fm_monitor_sweep|fabric_(add|keep|tidy)_\w+|(node|port)_(store|forget|edit|link|set_\w+)"
    assert [(file, symbol) for file, symbol, home in calls if file.parts[0] == "report"
            and (home in ("transport", "scan") or re.fullmatch(changes, symbol))] == []
