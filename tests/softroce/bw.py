"""Running fabricmap bw in the guest."""

from .guest import BUILD, Guest, Result

# A busy host can hold up the guest for longer than the default timeout, which looks like loss.
PATIENT = "-u 20"
LOOPBACK = f"fabricmap bw --loopback -d rxe0 {PATIENT}"
# Root may lock any amount only by this capability.
LIMITED = "prlimit --memlock=65536 setpriv --bounding-set=-ipc_lock"


def faulty(fault: str) -> str:
    return f"env VERBS_FAULT={fault} LD_PRELOAD='{BUILD}/tests/preload/verbs_faults.so' fabricmap"


def across(guest: Guest, options: str = "", server: str = "", before: str = "",
           client: str = "fabricmap", meanwhile: str = "") -> Result:
    """Tests from rxa to rxb, through the router. The server's report goes to standard error."""
    # Naming the devices spares each end a second of reading the others' GID tables.
    return guest.run(f"""
        {before}
        fabricmap bw -d rxb {server} >&2 & server=$!
        await_listener
        echo >/run/stopwatch
        {client} bw -d rxa --json {options} 10.2.0.2 & client=$!
        {meanwhile}
        wait $client""")


def passed(result: Result) -> list[dict[str, float]]:
    assert result.status == 0, result.out + result.err
    assert result.json["verified"]
    rows: list[dict[str, float]] = result.json["results"]
    return rows


def failed(result: Result, code: str) -> str:
    """Checks that the test ended in time with this one cause and no rate, and returns its words."""
    assert result.status == 1, result.out + result.err
    assert [finding["code"] for finding in result.json["findings"]] == [code], result.out
    assert result.json["results"] == [] and not result.json["verified"]
    assert result.seconds < 30
    finding = result.json["findings"][0]
    return f"{finding['message']} {finding['advice']}"
