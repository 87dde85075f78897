// Axes named X, Y and Z as a gantry, with a camera head that axes named Pan and Tilt turn.

import { $, colour, painter, ticks } from "./dom.js";
import { around, Camera, corners } from "./solids.js";
import { switchesOf } from "./stages.js";

const FRAME = [62, 78, 102], BEAM = [128, 146, 172], SLIDE = [80, 160, 240], HEAD = [226, 232, 240];
const FAILED = [240, 100, 100];
const SWITCH = { home: colour("on"), limit1: colour("amber"), limit2: colour("red") };
const QUIET = colour("quiet");
const TRAIL_PIECES = 12;

const indexOf = (axes, name) => axes.findIndex((axis) => axis.name.toUpperCase() === name);

export const isGantry = (axes) => ["X", "Y", "Z"].every((name) => axes[indexOf(axes, name)]?.limits);

/** From a point of the head, which looks along its own y, to where that is. */
function mounted(at, pan, tilt) {
  const [p, t] = [pan, tilt].map((degrees) => (degrees * Math.PI) / 180);
  return ([x, y, z]) => {
    const ahead = y * Math.cos(t) - z * Math.sin(t), up = z * Math.cos(t) + y * Math.sin(t);
    return [at[0] + x * Math.cos(p) + ahead * Math.sin(p), at[1] + ahead * Math.cos(p) - x * Math.sin(p), at[2] + up];
  };
}

export function gantryPanel({ axes }, history) {
  const linear = ["X", "Y", "Z"].map((name) => indexOf(axes, name));
  const turning = ["PAN", "TILT"].map((name) => indexOf(axes, name));
  const stops = linear.map((n) => axes[n].limits.stops);
  const soft = linear.map((n, axis) => (axes[n].limits.soft_enabled ? axes[n].limits.soft : stops[axis]));
  const u = Math.max(...stops.map(([low, high]) => high - low)) / 70; // the size of small parts
  const [sides, ends] = stops.map(([low, high]) => [low - 4 * u, high + 4 * u]);
  const floor = stops[2][0] - 2 * u, top = stops[2][1] + 5 * u;
  const view = { yaw: 0.42, pitch: 0.3 };
  let states = [];

  const now = (n) => history.axes[n]?.at(-1)?.carriage ?? 0;
  const paintOf = (axis, usual) => (states[linear[axis]]?.error ? FAILED : usual);

  function drawGround(camera) {
    const [xs, ys] = soft.map((span) => ticks(...span, 6));
    camera.face([0, 1, 3, 2].map((n) => corners(sides, ends, [floor, floor])[n]), "#19222f", "#2a3749");
    for (const x of xs) camera.line(ends.map((y) => [x, y, floor]), "#243143");
    for (const y of ys) camera.line(sides.map((x) => [x, y, floor]), "#243143");
    camera.pen.setLineDash([4, 4]);
    camera.edges(corners(...soft), "#3b4e69");
    camera.pen.setLineDash([]);
    camera.label("X", [(sides[0] + sides[1]) / 2, ends[0] - 7 * u, floor], QUIET);
    camera.label("Y", [sides[1] + 5 * u, (ends[0] + ends[1]) / 2, floor], QUIET);
    camera.label("Z", [sides[0] - 4 * u, ends[0], (floor + top) / 2], QUIET);
  }

  /** The newest samples of the three axes belong together. */
  function drawTrail(camera, head) {
    const series = linear.map((n) => history.axes[n]);
    const count = Math.min(...series.map((samples) => samples.length));
    const path = Array.from({ length: count }, (_, n) => series.map((samples) => samples.at(n - count).carriage));
    camera.line(path.map(([x, y]) => [x, y, floor]), "#c792ff30", 1.5);
    camera.line([head, [head[0], head[1], floor]], "#5cb0ff50");
    const piece = Math.ceil(count / TRAIL_PIECES);
    for (let start = 0; start < count; start += piece) {
      const strength = 0.25 + (0.75 * (start + piece)) / count;
      camera.line(path.slice(start, start + piece + 1), `rgb(199 146 255 / ${strength})`, 2.2);
    }
  }

  function drawHead(camera, at) {
    const place = mounted(at, ...turning.map(now));
    const parts = [[corners(around(0, 2.6 * u), around(0, 3.2 * u), around(0, 2.1 * u)).map(place), HEAD]];
    if (turning.some((n) => n >= 0)) {
      const lens = place([0, 5.5 * u, 0]);
      const field = [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([x, z]) => place([7 * u * x, 26 * u, 5 * u * z]));
      field.forEach((corner, n) => camera.face([lens, corner, field.at(n - 1)], "#3ddc8412", "#3ddc8490"));
      parts.push([corners(around(0, 1.4 * u), [3.2 * u, 5.5 * u], around(0, 1.4 * u)).map(place), FRAME]);
    }
    camera.solids(parts);
  }

  function drawSwitches(camera, axis, along) {
    for (const { kind, span, isOn } of switchesOf(axes[linear[axis]])) {
      const state = states[linear[axis]], isLit = state && isOn(state);
      camera.line(span.map(along), SWITCH[kind] + (isLit ? "" : "90"), isLit ? 6 : 3);
    }
  }

  const paint = painter($("gantry"), (pen, width, height) => {
    const bounds = [[sides[0] - 2 * u, sides[1] + 2 * u], ends, [floor, top + 7 * u]];
    const camera = new Camera(pen, width, height, bounds, view);
    const head = linear.map((n, axis) => Math.min(Math.max(now(n), stops[axis][0]), stops[axis][1]));
    const [x, y, z] = head;
    const posts = corners(sides, ends, [floor, floor]).slice(0, 4)
      .sort((a, b) => camera.project(b)[2] - camera.project(a)[2])
      .map(([px, py]) => [corners(around(px, 0.8 * u), around(py, 0.8 * u), [floor, top]), FRAME]);
    drawGround(camera);
    camera.solids(posts.slice(0, 3));
    drawTrail(camera, head);
    drawHead(camera, head);
    camera.solid(corners(around(x, 0.9 * u), around(y, 0.9 * u), [z + 2.1 * u, top + 2 * u]), paintOf(2, BEAM));
    camera.solids(posts.slice(3));
    camera.solids(sides.map((side) => [corners(around(side, 1.2 * u), [ends[0] - u, ends[1] + u], [top, top + 2 * u]), FRAME]));
    for (const side of sides) drawSwitches(camera, 1, (along) => [side, along, top + 2 * u]);
    camera.solid(corners([sides[0] - 2 * u, sides[1] + 2 * u], around(y, 1.6 * u), [top + 2 * u, top + 5 * u]), paintOf(1, BEAM));
    drawSwitches(camera, 0, (along) => [along, y - 1.6 * u, top + 3.5 * u]);
    camera.solid(corners(around(x, 3.4 * u), around(y, 2.8 * u), [top + u, top + 6.5 * u]), paintOf(0, SLIDE));
  });

  $("gantry").hidden = false;
  $("gantry").addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
    if (buttons !== 1) return;
    view.yaw = Math.min(Math.max(view.yaw - movementX / 150, -1.3), 1.3);
    view.pitch = Math.min(Math.max(view.pitch + movementY / 150, 0.2), 1.3);
    paint();
  });
  const repaint = history.onChange(paint);
  return {
    show(frame) {
      states = frame.axes;
      repaint();
    },
  };
}
