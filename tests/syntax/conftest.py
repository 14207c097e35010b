import pytest


@pytest.fixture(autouse=True, scope="session")
def _keep_out_of_the_users_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULESDSL_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
