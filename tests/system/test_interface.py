"""Commands, flags and JSON keys that were released stay. FABRICMAP_RECORD adds the new ones."""
import json
import os
import re
from pathlib import Path

from harness import TOPOLOGIES, Sim, fabricmap

RECORD = Path(__file__).with_name("data") / "interface.json"

# Each is run with --json, on a fabric with faults, so that lists of findings are not empty.
JSON_LINES = [
    "cabling --plan plan.csv", "check", "counters", "counters --interval 0.01", "diff good.json",
    "links", "local", "phy", "routes", "routes leaf01 21", "sm", "switches",
    "dump_fts", "dump_fts -M", "ibaddr", "ibhosts", "iblinkinfo", "ibnetdiscover", "ibnodes",
    "ibportstate 3 1", "ibqueryerrors", "ibroute 3", "ibswitches", "ibtracert --errors 9 12",
    "perfquery 3 1", "perfquery -x 3 1", "saquery", "sminfo", "smpdump 3 0x11",
    "smpquery nodeinfo 3", "smpquery portinfo 3 1", "ibstat", "ibstatus", "ibdev2netdev",
]


def key_paths(value, path=""):
    """Such as ".links[].width: str". A null says nothing of its type."""
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in key_paths(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {f"{path}: list"}.union(*(key_paths(item, f"{path}[]") for item in value))
    kind = {int: "number", float: "number"}.get(type(value), type(value).__name__)
    return {path} if value is None else {path, f"{path}: {kind}"}


def tersely(paths):
    return sorted(path for path in paths if not any(f"{path}: {kind}" in paths
                                                    for kind in ("str", "number", "bool")))


def current_interface(folder):
    interface = {}
    for command in re.findall(r"^  (\w+) ", fabricmap("--help").out, re.MULTILINE):
        options = re.findall(r"^  (?:(-\w), |    )(--[\w-]+)( [A-Z])?",
                             fabricmap(command, "--help").out, re.MULTILINE)
        interface[f"{command} --help"] = {word + "=" * bool(value) for *words, value in options
                                          for word in words if word}
    with Sim(TOPOLOGIES / "leaf-spine.topo") as sim:
        sim.fabricmap("snapshot", "good.json", cwd=folder)
        sim.fabricmap("export", "plan", "--output", "plan.csv", cwd=folder)
        sim.control("unplug", "node05")
        sim.control("set-counter", "node01", "SymbolErrorCounter=5000")
        for line in JSON_LINES:
            result = sim.fabricmap(*line.split(), "--json", cwd=folder)
            interface[f"{line} --json"] = key_paths(result.json)
    return interface


def test_nothing_released_is_gone(tmp_path):
    current = current_interface(tmp_path)
    gone = {line: set(names) - current.get(line, set())
            for line, names in json.loads(RECORD.read_text()).items()}
    assert {line: names for line, names in gone.items() if names} == {}
    if os.environ.get("FABRICMAP_RECORD"):
        lines = (f"{json.dumps(line)}: {json.dumps(tersely(names))}" for line, names in current.items())
        RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
