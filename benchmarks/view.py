"""Frames a second in headless Chromium, beside an empty page: python -m benchmarks.view [RUNGS]

A frame counts if the browser draws it and it shows a later scan than the one before.
The rate depends on what else the computer is doing, so run it on an idle one.
"""

import random
import sys
import time
from collections.abc import Iterator

from benchmarks.ladders import ladder_of
from plcc.controllers import Display
from plcc.runtime.plc import Plc
from tests.view.browser import chromium
from tests.view.serving import served, simulated

SECONDS = 5
GOAL = 30

MEASURE = """async ([seconds, pixelsPerSecond]) => {
  const clock = document.getElementById("clock"), ladder = document.getElementById("ladder");
  let frames = 0, changes = 0, shown = null;
  new MutationObserver((records) => (changes += records.length))
    .observe(ladder ?? document, { subtree: true, attributeFilter: ["class"] });
  const next = () => new Promise(requestAnimationFrame), start = await next();
  for (let now = start; now < start + 1000 * seconds; now = await next()) {
    if (pixelsPerSecond) ladder.scrollTop = (pixelsPerSecond * (now - start)) / 1000;
    frames += !clock || clock.textContent !== shown;
    shown = clock?.textContent;
  }
  return [frames / seconds, changes / frames];
}"""


def restless(plc: Plc) -> Iterator[Display]:
    """Every input takes a random level at every scan."""
    draw, display = random.Random(0), Display()
    while True:
        plc.update({f"In{n}": draw.random() < 0.5 for n in range(16)})
        plc.scan()
        yield display


def main() -> None:
    rungs = int(sys.argv[1]) if sys.argv[1:] else 500
    plc, probed = simulated(ladder_of(rungs).save())
    with chromium() as browser:
        tab = browser.new_page(viewport={"width": 1920, "height": 1080})
        inspector = browser.new_browser_cdp_session()

        def cpu_time() -> float:
            """Of plcc and all of the browser's processes."""
            processes = inspector.send("SystemInfo.getProcessInfo")["processInfo"]
            return time.process_time() + sum(each["cpuTime"] for each in processes)

        ceiling, _ = tab.evaluate(MEASURE, [SECONDS, 0])
        print(f"an empty page: {ceiling:.0f} frames a second")
        start = time.process_time()
        with served(plc, probed, restless(plc)) as page:
            print(f"{rungs} rungs are laid out in {time.process_time() - start:.2f} s of CPU time")
            tab.goto(page.url)
            tab.wait_for_selector(".power.on", state="attached")
            rates = []
            for name, speed in (("at rest", 0), ("scrolling 1,500 pixels a second", 1500)):
                start = cpu_time()
                rate, changes = tab.evaluate(MEASURE, [SECONDS, speed])
                cost = 1000 * (cpu_time() - start) / (rate * SECONDS)
                rates.append(rate)
                print(
                    f"{name}: {rate:.0f} frames a second, {rate / ceiling:.2f} of the empty page; "
                    f"{changes:.0f} shapes change in each, for {cost:.1f} ms of CPU time"
                )
    sys.exit(min(rates) < GOAL)


if __name__ == "__main__":
    main()
