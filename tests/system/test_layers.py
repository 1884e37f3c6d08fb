"""Dependencies go one way, as docs/architecture.md says."""
import re

from harness import ROOT

LIBRARY = ROOT / "libfabricmap"


def included_folders(path):
    return set(re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE))


def test_a_folder_includes_only_from_rows_above_its_own():
    table = (ROOT / "docs/architecture.md").read_text().partition("| Folder | Job |")[2]
    rows = [re.findall(r"`(\w+)`", row) for row in re.findall(r"^\| (`.*?) \|", table.split("\n\n")[0], re.M)]
    allowed = {"rdma": {"base", "rdma"}}
    for index, row in enumerate(rows):
        allowed |= {folder: {folder, *sum(rows[:index], [])} for folder in row}
    crossings = [(str(path.relative_to(LIBRARY)), folder) for path in LIBRARY.rglob("*.[ch]")
                 for folder in included_folders(path) - allowed[path.relative_to(LIBRARY).parts[0]]]
    assert crossings == []
