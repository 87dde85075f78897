import functools
import shutil

import pytest

from tests.cortexm.firmware import QEMU, logged_on_core, logged_on_qemu

NEEDS_QEMU = pytest.mark.skipif(not shutil.which(QEMU), reason=f"{QEMU} is not installed")


@pytest.fixture(params=["core", pytest.param("qemu", marks=NEEDS_QEMU)])
def logged(request, tmp_path):
    """Runs firmware and gives its log. QEMU has to give the same as the core."""
    if request.param == "core":
        return logged_on_core
    return functools.partial(logged_on_qemu, tmp_path / "image.bin")
