"""Runs a classic command beside Debian's on the same simulator, and compares what they print.

    assert_same(sim, "smpquery nodeinfo 3")
    assert_same(sim, "ibnetdiscover -p", order=by_line)
    assert_same(sim, "sminfo", mask=r"activity count \\d+")
"""
import difflib
import re
import shlex

from harness import BUILD

# Debian's tools print a failure on standard output, and ours on standard error.
FAILURE = re.compile(r"^\S+: iberror: .*\n+", re.MULTILINE)
DATE = re.compile(r"(?<=generated on )\w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d \d{4}$", re.MULTILINE)


def as_printed(text):
    return text.splitlines(keepends=True)


def by_line(text):
    return sorted(as_printed(text))


def by_record(start):
    """Records begin where this pattern matches. Lines keep their order inside a record."""
    return lambda text: sorted(re.split(f"(?={start})", text, flags=re.MULTILINE))


def words_of(command):
    return shlex.split(command) if isinstance(command, str) else [str(word) for word in command]


def ours(sim, command, **options):
    """Runs a command line through its link in build/compat, as a script would."""
    tool, *args = words_of(command)
    return sim.run([BUILD / "compat" / tool, *args], **options)


def debians(sim, command, **options):
    return sim.debian(*words_of(command), **options)


def assert_same_result(our, their, order=as_printed, mask=None):
    """mask is a pattern for text that changes from run to run."""
    def comparable(text):
        text = DATE.sub("DATE", text)
        return order(re.sub(mask, "MASKED", text) if mask else text)

    expected, actual = comparable(FAILURE.sub("", their.out)), comparable(our.out)
    assert actual == expected, "".join(difflib.unified_diff(
        as_printed("".join(expected)), as_printed("".join(actual)), "Debian's", "ours", n=1))
    assert our.status == their.status, f"{our}\n{their}"


def assert_same(sim, command, order=as_printed, mask=None, **options):
    """Options are those of Sim.run. Returns our result."""
    their = debians(sim, command, **options)
    our = ours(sim, command, **options)
    assert_same_result(our, their, order, mask)
    return our
