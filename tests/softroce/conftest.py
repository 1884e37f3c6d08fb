import sys

import pytest

from .guest import Guest

sys.dont_write_bytecode = True
pytest.register_assert_rewrite("softroce.bw")


@pytest.fixture(scope="session")
def guest():
    with Guest() as running:
        yield running


@pytest.fixture
def router(guest):
    """The guest, for a test that harms its router."""
    yield guest
    guest.run("mend_router")
