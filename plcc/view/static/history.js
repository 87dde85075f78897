// The latest samples of each axis, for the scope and the trails.

export const SECONDS = 10;

export class History {
  constructor(count) {
    this.axes = Array.from({ length: count }, () => []);
    this.version = 0; // goes up with each frame that has samples
  }

  take({ samples }) {
    for (const [axis, time, set, actual, setSpeed, speed, error, carriage] of samples) {
      const kept = this.axes[axis];
      if (kept.at(-1)?.time > time) kept.length = 0;
      if (kept.at(-1)?.time === time) kept.pop();
      kept.push({ time, set, actual, setSpeed, speed, error, carriage });
    }
    for (const kept of this.axes) {
      kept.splice(0, kept.findIndex(({ time }) => time >= kept.at(-1).time - SECONDS));
    }
    this.version += samples.length > 0;
  }

  /** Gives a function that calls `draw` only if there are new samples. */
  onChange(draw) {
    let drawn = -1;
    return () => {
      if (drawn !== this.version) draw();
      drawn = this.version;
    };
  }
}
