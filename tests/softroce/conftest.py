import pytest

from .guest import Guest


@pytest.fixture(scope="session")
def guest():
    with Guest() as running:
        yield running


@pytest.fixture
def router(guest):
    """The guest, for a test that harms its router."""
    yield guest
    guest.run("mend_router")
