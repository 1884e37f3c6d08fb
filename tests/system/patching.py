"""Options for Sim.run that use the madpatch preload, which tests/preload/madpatch.c describes."""
from compare import assert_same_result, debians, ours


def patched(*rules):
    return {"preload": "madpatch", "env": {"MADPATCH": " ".join(rules)}}


def counting(length, first=1):
    """Bytes that all differ, so that a field read from the wrong place shows."""
    return bytes((first + i) % 256 for i in range(length)).hex()


def with_requests(run, sim, command, log, *rules):
    """The result of a command, and the Sets and SA queries that it sent, as lists of words."""
    log.write_text("")
    options = patched(*rules)
    options["env"]["MADPATCH_LOG"] = log
    result = run(sim, command, **options)
    return result, [line.split() for line in log.read_text().splitlines()]


def assert_same_requests(sim, command, log, *rules, mask=None):
    their, their_requests = with_requests(debians, sim, command, log, *rules)
    our, our_requests = with_requests(ours, sim, command, log, *rules)
    assert_same_result(our, their, mask=mask)
    assert our_requests == their_requests != []


def fields(text):
    """The values of lines like "Name:....value", by name; of a repeated name, the last."""
    pairs = (line.strip().split(":.", 1) for line in text.splitlines() if ":." in line)
    return {name: value.lstrip(".") for name, value in pairs}


def complaint(result):
    """The one line that a failed command printed, beside the simulator's own."""
    line, = (line for line in result.err.splitlines() if "sim_connect" not in line)
    return line
