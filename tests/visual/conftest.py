import pytest

from tests.visual.styled_site import rendered_database


@pytest.fixture(scope="session")
def rendered(tmp_path_factory):
    return rendered_database(tmp_path_factory.getbasetemp())
