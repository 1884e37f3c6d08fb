"""Joins the sources of the HTML report into the C arrays that report/page.h declares.

Usage: embed_page.py OUTPUT.c PAGE.html STYLE.css... SCRIPT.js...
"""

import base64
import hashlib
import string
import sys
from pathlib import Path

DATA_MARK = "\0"


def policy_hash(text: str) -> str:
    """What lets exactly this text pass the Content-Security-Policy."""
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def c_array(name: str, text: str) -> str:
    # ISO C promises string literals of only 4,095 characters.
    values = ",".join(str(byte) for byte in text.encode() + b"\0")
    return f"const unsigned char {name}[] = {{{values}}};\n"


def main(output: str, *sources: str) -> None:
    page, style, script = (
        "\n".join(Path(source).read_text(encoding="utf-8") for source in sources if source.endswith(ending))
        for ending in (".html", ".css", ".js"))
    before, after = string.Template(page).substitute(
        style=style, style_hash=policy_hash(style),
        script=script, script_hash=policy_hash(script),
        data=DATA_MARK,
    ).split(DATA_MARK)
    Path(output).write_text(
        '#include "report/page.h"\n'
        + c_array("page_before_data", before)
        + c_array("page_after_data", after)
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
