import pytest

from tests.taggers.contract import Contract


class TestContract(Contract):
    @pytest.fixture(scope="class")
    @classmethod
    def row(cls):
        return {"family": "maxent"}
