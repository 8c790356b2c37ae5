import pytest

from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.engine import ColumnEngine


@pytest.fixture
def all_declined(monkeypatch):
    """Columns declines each query as a whole, so nothing can be handed over. Probes still run."""

    def decline(*_):
        raise Declined("any query")

    monkeypatch.setattr(ColumnEngine, "run", decline)
