"""Draw every project that builds, and have Chromium look for overlaps.

python -m benchmarks.draw PROJECT.xml...
"""

import sys
import tempfile
import time
from pathlib import Path

from plcc import PlccError
from plcc.frontend.ladder.probes import Probes
from plcc.frontend.project import compile_project
from plcc.view.ladder.svg import draw
from tests.view.browser import chromium, overlaps


def has_diagrams(path: Path) -> bool:
    try:
        compile_project([path], probes=(probes := Probes()))
    except PlccError:
        return False
    return bool(probes.diagrams)


def main() -> None:
    projects = [path for path in map(Path, sys.argv[1:]) if has_diagrams(path)]
    rungs, seconds, flawed = 0, 0.0, 0
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        page = browser.new_page()
        for number, path in enumerate(projects):
            svg, start = Path(folder, f"{number}.svg"), time.process_time()
            svg.write_bytes(draw([path]))
            seconds += time.process_time() - start
            if found := overlaps(page, svg):
                flawed += 1
                print(f"{path}: {len(found)} flaws, such as: {found[0]}")
            rungs += page.locator(".rung").count()
    print(f"{len(projects)} projects, {rungs:,} rungs, drawn in {seconds:.1f} s of CPU time")
    print(f"{flawed} have elements that overlap or are cut off")
    sys.exit(bool(flawed))


if __name__ == "__main__":
    main()
