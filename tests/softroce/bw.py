"""Running fabricmap bw in the guest."""

from .guest import Guest, Result


def across(guest: Guest, options: str = "", server: str = "", before: str = "",
           client: str = "fabricmap", meanwhile: str = "") -> Result:
    """Tests from rxa to rxb, through the router. The server's report goes to standard error."""
    return guest.run(f"""
        {before}
        fabricmap bw {server} >&2 & server=$!
        await_listener
        {client} bw --json {options} 10.2.0.2 & client=$!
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
