"""Findings in a form that is easy to compare."""


def finding(code, *ends):
    """Each end is a node's name, or (name, port)."""
    return code, sorted((end, None) if isinstance(end, str) else end for end in ends)


def found(result, severities=("error", "warning")):
    assert result.status in (0, 1), result.err
    return sorted(finding(entry["code"], *((end["node"], end["port"]) for end in entry["ports"]))
                  for entry in result.json["findings"] if entry["severity"] in severities)


def codes(result, severities=("error", "warning")):
    return [code for code, _ in found(result, severities)]


def message(result, code):
    [text] = [entry["message"] for entry in result.json["findings"] if entry["code"] == code]
    return text


def adapter(host):
    return f"{host} mlx5_0", 1


def timeless(report):
    """Without what tells one reading of a fabric from another."""
    return {key: value for key, value in report.items() if key not in ("time", "origin")}
