from importlib import import_module

import pytest

from spanmill.catalog import family_names
from tests.taggers.contract import Contract


@pytest.mark.parametrize("family", family_names())
def test_every_family_meets_the_contract(family):
    assert issubclass(import_module(f"tests.taggers.test_{family}").TestContract, Contract)
