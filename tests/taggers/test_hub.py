import pytest

from tests.taggers.contract import Contract


class TestContract(Contract):
    @pytest.fixture(scope="class")
    @classmethod
    def row(cls, hub_model):
        return {"family": "hub", "model": str(hub_model)}
