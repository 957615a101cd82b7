import pytest

from models.registry import STANDARD_MODELS
from tests.models.contract import ModelContract


class TestPersonalModels(ModelContract):
    @pytest.fixture(params=[name for name in STANDARD_MODELS if name != "popular"])
    def model(self, request, engine):
        return engine.model(request.param)


class TestPopular(ModelContract):
    personal = False

    @pytest.fixture
    def model(self, engine):
        return engine.model("popular")
