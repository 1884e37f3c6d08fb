"""The libraries against their recorded ABI. With FABRICMAP_RECORD set, a compatible one is recorded."""
import copy
import os
import re
from xml.etree import ElementTree

import pytest

from harness import BUILD, ROOT, run

LIBRARIES = ["libfabricmap", "libfabricmap-rdma"]
HEADERS = "".join(path.read_text() for path in (ROOT / "include/fabricmap").glob("*.h"))

# Callers allocate these, and they carry no size. Any other struct may grow at its end.
FIXED_SIZE = {"fm_address", "fm_count", "fm_dump", "fm_error", "fm_growth", "fm_label",
              "fm_pcie_link", "fm_port_setting", "fm_rate", "fm_rate_set", "fm_route", "fm_seen_end",
              "fm_thresholds"}


def structs(abi):
    return [struct for struct in abi.iter("class-decl") if struct.find("data-member") is not None]


def describe(library):
    result = run(["abidw", "--headers-dir", ROOT / "include", "--drop-private-types",
                  "--exported-interfaces-only", "--no-corpus-path", "--no-comp-dir-path",
                  "--no-show-locs", "--no-elf-needed", "--no-architecture",
                  "--type-id-style", "hash", BUILD / "lib" / f"{library}.so"])
    assert result.status == 0 and "<function-decl" in result.out, result.err
    abi = ElementTree.fromstring(result.out.replace(f"{ROOT}/", ""))
    # abidw takes a private header for public if it has a public one's file name.
    for struct in structs(abi):
        if f"struct {struct.get('name')} {{" not in HEADERS:
            struct[:] = []
            struct.attrib.pop("size-in-bits", None)
            struct.set("is-declaration-only", "yes")
    return abi


def without_growth(new, old):
    """libabigail's own rule for members at a struct's end also hides changes before them."""
    new = copy.deepcopy(new)
    before = {struct.get("name"): struct for struct in structs(old)}
    for struct in structs(new):
        earlier = before.get(struct.get("name"))
        if earlier is not None and len(struct) > len(earlier) and struct.get("name") not in FIXED_SIZE:
            del struct[len(earlier):]
            struct.set("size-in-bits", earlier.get("size-in-bits"))
    return new


def breaks(old, new, folder):
    for name, abi in ("old", old), ("new", without_growth(new, old)):
        ElementTree.ElementTree(abi).write(folder / name)
    result = run(["abidiff", "--no-added-syms", folder / "old", folder / "new"])
    assert result.status & 3 == 0, result.err
    return result.out if result.status else ""


@pytest.mark.parametrize("library", LIBRARIES)
def test_nothing_recorded_has_changed(library, tmp_path):
    record = ROOT / "abi" / f"{library}.abi"
    built = describe(library)
    assert breaks(ElementTree.parse(record).getroot(), built, tmp_path) == ""
    if os.environ.get("FABRICMAP_RECORD"):
        record.write_bytes(ElementTree.tostring(built) + b"\n")


LAST_MEMBER = r'(<class-decl name="{}" size-in-bits=")(\d+)(.*?)(<data-member[^>]*>\s*<var-decl)' \
              r'([^>]*>\s*</data-member>\s*)(</class-decl>)'
ONE_MORE = r'\g<1>9999\3\4\5<data-member access="public" layout-offset-in-bits="9000"><var-decl\5\6'


@pytest.mark.parametrize("pattern, replacement, is_break", [
    ("fm_fabric_origin", "fm_fabric_start", True),
    (r'(<enumerator name="FM_SPEED_HDR" value=")\d+', r"\g<1>99", True),
    (r'"\d+"(>\s+<var-decl name="physical_state")', r'"8"\1', True),
    (LAST_MEMBER.format("fm_error"), ONE_MORE, True),
    (LAST_MEMBER.format("fm_options"), ONE_MORE, False),
], ids=["function", "enumerator", "offset", "fixed struct", "sized struct"])
def test_breaks_are_told_from_growth(pattern, replacement, is_break, tmp_path):
    recorded = (ROOT / "abi/libfabricmap.abi").read_text()
    changed = re.sub(pattern, replacement, recorded, flags=re.DOTALL)
    assert changed != recorded
    old, new = ElementTree.fromstring(recorded), ElementTree.fromstring(changed)
    assert bool(breaks(old, new, tmp_path)) == is_break


@pytest.mark.parametrize("library", LIBRARIES)
def test_only_public_names_are_exported(library):
    symbols = exported(BUILD / "lib" / f"{library}.so")
    assert [name for name in symbols if not re.match(r"fm_\w+@@?FABRICMAP|FABRICMAP", name)] == []


def exported(path):
    return set(run(["nm", "-D", "--defined-only", "-j", path]).out.split())


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_new_function_is_exported_only_if_the_version_script_names_it(library):
    """The first release's node takes any fm_ name, so nothing may join it."""
    record = ElementTree.parse(ROOT / "abi" / f"{library}.abi")
    recorded = {symbol.get("name") for symbol in record.iter("elf-symbol")
                if symbol.get("version", "").endswith("_0.1")}
    built = {name.partition("@")[0] for name in exported(BUILD / "lib" / f"{library}.so")
             if re.fullmatch(r"fm_.*_0\.1", name)}
    assert built == recorded != set()


def test_the_program_has_no_copy_of_a_public_function():
    """It would get one by using a private helper from a file that also has public functions."""
    public = {name.partition("@")[0] for library in LIBRARIES for name in exported(BUILD / "lib" / f"{library}.so")}
    own = set(run(["nm", "--defined-only", "-j", BUILD / "bin/fabricmap"]).out.split())
    assert "main" in own and own & public == set()
