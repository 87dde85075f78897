import pytest

from plcc.models import MoveRecognizer
from tests.models.moves.performers import MOVES, recording


@pytest.fixture(scope="package")
def model():
    return MoveRecognizer().fit_recording(*recording(MOVES * 6, seed=0))
