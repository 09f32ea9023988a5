import pytest
from structlog.testing import capture_logs

from tests.chain.relay import relay_to
from tests.fixtures.chain import anvil_chain
from tests.fixtures.memory_chain import MemoryChain
from tests.treasury.rig import CONFIRMATIONS, FINALITY, AnvilWorld, Rig


@pytest.fixture(params=["memory", "anvil"])
def world(request):
    if request.param == "memory":
        yield MemoryChain(confirmations=CONFIRMATIONS, finality=FINALITY)
        return
    with (
        anvil_chain(confirmations=CONFIRMATIONS, finality=FINALITY) as local,
        relay_to(local.settings.rpc) as relay,
    ):
        yield AnvilWorld(local, relay)


@pytest.fixture
def rig(world, tmp_path):
    rig = Rig(world, tmp_path)
    yield rig
    rig.db.close()


@pytest.fixture
def logged():
    """Gives the names of the events so far, whatever log level another test has left behind."""
    import structlog

    before = structlog.get_config()
    structlog.reset_defaults()
    with capture_logs() as entries:
        yield lambda: [entry["event"] for entry in entries]
    structlog.configure(**before)
