"""Each module has a docstring, and `run(report: Report) -> None`."""
