"""Home the stage on the simulated Blue Pill, and plot what the carriage did."""

import argparse
import sys
from pathlib import Path

from matplotlib.figure import Figure

import plcc
from plcc.diagnostics import PlccError

START = 220.0  # beyond the cam, so that homing has to turn round at limit 1
CAM, INDEX, LIMIT1 = (40.0, 60.0), 38.0, 304.0
BLUE, AMBER, RED, GREEN = "#1f5fa8", "#e8a33d", "#c0392b", "#2e8b57"


def home(program: Path) -> list[tuple[float, float, float]]:
    """Time, true position and true velocity at every scan."""
    plc = plcc.load(program, engine="arm")
    x = plc.axis("X")
    x.place(START)
    plc["%IX0.0"] = True
    samples = []

    def finished() -> bool:
        samples.append((plc.time, x.position, x.velocity))
        return bool(plc["Homed"] or plc["Fault"])

    plc.run_until(finished, timeout=20)
    if plc["Fault"]:
        sys.exit(f"Homing failed with ErrorID 16#{plc['X.ErrorID']:04X}: see docs/motion.md")
    print(f"Homed from {START:g} mm in {plc.time:.2f} s on the simulated ARM chip.")
    print(f"  reported position {plc['Position']:8.3f} mm")
    print(f"  true position     {x.position:8.3f} mm")
    return samples


def plot(samples: list[tuple[float, float, float]], path: Path) -> None:
    time, position, velocity = zip(*samples, strict=True)
    figure = Figure(figsize=(11, 6), layout="constrained")
    figure.suptitle("Homing by method 7, on the simulated STM32F103", fontweight="bold")
    panels = figure.subplot_mosaic("PE;VE", width_ratios=(2, 1), height_ratios=(2, 1))
    whole, speed, end = panels["P"], panels["V"], panels["E"]

    for panel in (whole, end):
        panel.axhspan(*CAM, color=AMBER, alpha=0.3, linewidth=0, label="home cam")
        panel.plot(time, position, color=BLUE, linewidth=2, label="carriage")
    whole.axhline(LIMIT1, color=RED, linestyle="--", linewidth=1, label="limit 1")
    whole.set(ylabel="true position (mm)", ylim=(0, 330), title="Search, turn and return")
    whole.legend(loc="center right", frameon=False)

    end.axhline(INDEX, color=GREEN, linestyle="--", linewidth=1, label="index pulse")
    end.set(xlim=(time[-1] - 1.2, time[-1] + 0.05), ylim=(36.5, 43), xlabel="time (s)")
    end.set(title="Slow approach to the index", ylabel="true position (mm)")
    end.legend(loc="upper right", frameon=False)

    speed.sharex(whole)
    speed.plot(time, velocity, color=BLUE)
    speed.set(xlabel="time (s)", ylabel="velocity (mm/s)", xlim=(0, time[-1]))
    for panel in panels.values():
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.2)
    figure.savefig(path, dpi=130)
    print(f"Plot saved to {path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", type=Path, help="the picture to write, such as homing.png")
    built = Path(__file__).with_name("ladder.plcb")
    parser.add_argument("--program", type=Path, default=built, help="default: %(default)s")
    arguments = parser.parse_args()
    try:
        plot(home(arguments.program), arguments.plot)
    except (PlccError, OSError) as problem:
        sys.exit(str(problem))


if __name__ == "__main__":
    main()
