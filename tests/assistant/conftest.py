import pytest

from assistant import samples


def with_handbook(company):
    samples.load(company.owner)
    company.settle()
    return company


@pytest.fixture(scope="module")
def reader(new_company):
    """A member of a workspace that holds the sample handbook, for tests that change nothing."""
    return with_handbook(new_company()).teammate


@pytest.fixture
def firm(company):
    return with_handbook(company)
