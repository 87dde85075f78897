import functools

import pytest

from tests.cortexm.firmware import QEMU, logged_on_core, logged_on_qemu
from tests.support import needs


@pytest.fixture(params=["core", pytest.param("qemu", marks=needs(QEMU))])
def logged(request, tmp_path):
    """Runs firmware and gives its log. QEMU has to give the same as the core."""
    if request.param == "core":
        return logged_on_core
    return functools.partial(logged_on_qemu, tmp_path / "image.bin")
