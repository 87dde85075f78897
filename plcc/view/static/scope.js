// Set and actual position, speed and following error of one axis, against time.

import { $, button, colour, painter, ticks, trace } from "./dom.js";
import { SECONDS } from "./history.js";

const LEFT = 50, RIGHT = 18, BOTTOM = 20, TITLE = 19;
const [QUIET, GRID, SET, ACTUAL, ERROR] = ["quiet", "raised", "amber", "blue", "red"].map(colour);

/** `least` is the smallest range, so that an encoder's flicker does not fill a lane. */
function lanesOf({ unit, max_velocity, following_error, has_encoder }) {
  return [
    { title: `position (${unit})`, least: 1, lines: { actual: ACTUAL, set: SET } },
    { title: `speed (${unit}/s)`, least: max_velocity / 20, lines: { speed: ACTUAL, setSpeed: SET } },
    {
      title: `following error (${unit}), ${has_encoder ? `trips at ±${following_error}` : "with no encoder"}`,
      least: following_error / 25,
      lines: { error: ERROR },
    },
  ];
}

function drawLane(pen, { title, least, lines }, samples, x, [left, top, right, bottom]) {
  const values = Object.keys(lines).flatMap((key) => samples.map((sample) => sample[key]));
  const [smallest, largest] = [Math.min(...values), Math.max(...values)];
  const middle = (smallest + largest) / 2, half = 0.56 * Math.max(largest - smallest, least);
  const y = (value) => bottom - ((value - middle + half) / (2 * half)) * (bottom - top);
  pen.fillStyle = QUIET;
  pen.textAlign = "left";
  pen.fillText(title, left + 4, top - 7);
  pen.textAlign = "right";
  for (const tick of ticks(middle - half, middle + half, Math.max((bottom - top) / 15, 2))) {
    trace(pen, [[left, Math.round(y(tick)) + 0.5], [right, Math.round(y(tick)) + 0.5]], GRID);
    pen.fillText(tick, left - 6, y(tick));
  }
  for (const [key, style] of Object.entries(lines)) {
    const points = samples.map((sample) => [x(sample.time), y(sample[key])]);
    pen.setLineDash(style === SET ? [4, 5] : []); // so that actual shows through it
    trace(pen, points, style, style === ERROR ? 1.3 : 2);
  }
  pen.setLineDash([]);
}

export function scopePanel({ axes }, history) {
  let chosen = 0;

  const paint = painter($("scope"), (pen, width, height) => {
    const samples = history.axes[chosen];
    if (!samples.length) return;
    const end = Math.max(samples.at(-1).time, SECONDS), right = width - RIGHT;
    const x = (time) => right - ((end - time) / SECONDS) * (right - LEFT);
    const laneHeight = (height - BOTTOM) / 3;
    pen.textBaseline = "middle";
    lanesOf(axes[chosen]).forEach((lane, n) => {
      drawLane(pen, lane, samples, x, [LEFT, n * laneHeight + TITLE, right, (n + 1) * laneHeight]);
    });
    pen.textAlign = "center";
    for (const tick of ticks(end - SECONDS, end, 6)) pen.fillText(`${tick} s`, x(tick), height - BOTTOM / 2);
  });

  const tabs = axes.map(({ name }, n) => button(name, () => choose(n)));
  function choose(axis) {
    chosen = axis;
    tabs.forEach((tab, n) => (tab.ariaPressed = n === chosen));
    paint();
  }
  $("scope-axes").append(...tabs);
  choose(0);
  return { show: history.onChange(paint) };
}
