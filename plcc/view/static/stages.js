// Each axis from the side: its travel, switches, carriage and trail.

import { $, html, setText, svg, ticks } from "./dom.js";
import { SECONDS } from "./history.js";

const ENDLESS_SPAN = 100; // an axis with no ends comes round after this much, or its modulo
const TRAIL_TOP = 70;

/** Where each switch lies, and whether the controller sees it in an axis's state. */
export function switchesOf({ limits, cam, modulo }) {
  const home = { kind: "home", span: cam, isOn: (state) => state.home };
  const limit = (layer, end) => ({
    kind: `limit${layer}`,
    span: [limits[`limit${layer}`][end], (layer === 1 ? limits.limit2 : limits.stops)[end]],
    isOn: (state) => state.limits[end] === layer,
  });
  return [...(cam && (limits || modulo) ? [home] : []), ...(limits ? [limit(1, 0), limit(1, 1), limit(2, 0), limit(2, 1)] : [])];
}

function stage(axis, isStrip) {
  const { limits, modulo } = axis;
  const [low, high] = limits?.stops ?? [0, modulo ?? ENDLESS_SPAN];
  const share = (position) => (100 * (position - low)) / (high - low);
  const placed = (position) =>
    limits ? Math.min(Math.max(share(position), 0), 100) : ((share(position) % 100) + 100) % 100;
  const bar = (kind, ends, y, height) => svg("rect", {
    class: kind, y, height, rx: 2,
    x: `${share(Math.min(...ends))}%`, width: `${Math.abs(share(ends[1]) - share(ends[0]))}%`,
  });
  const [middle, half] = isStrip ? [9, 3] : [24, 10];
  const picture = svg("svg", { class: "stage" }, bar("bed", [low, high], middle - half, 2 * half));
  if (limits?.soft_enabled) picture.append(bar("travel", limits.soft, middle - half, 2 * half));
  const trail = svg("path", { class: "trail" });
  if (!isStrip) {
    picture.append(svg("line", { class: "screw", x2: "100%", y1: middle, y2: middle }));
    for (const tick of ticks(low, high, 9)) {
      const x = `${share(tick)}%`;
      picture.append(
        svg("text", { x, y: TRAIL_TOP - 6 }, tick),
        svg("line", { class: "tick", x1: x, x2: x, y1: TRAIL_TOP, y2: "100%" }));
    }
    const area = svg("svg", { y: TRAIL_TOP, viewBox: `0 0 100 ${SECONDS}`, preserveAspectRatio: "none" }, trail);
    picture.append(area);
    new ResizeObserver(([{ contentRect }]) => {
      area.setAttribute("height", Math.max(contentRect.height - TRAIL_TOP, 0));
    }).observe(picture);
  }
  for (const x of limits ? ["0%", "100%"] : []) {
    picture.append(svg("svg", { x }, svg("rect", { class: "stop", x: -2, y: middle - 2 * half, width: 4, height: 4 * half })));
  }
  const switches = switchesOf(axis).map(({ kind, span, isOn }) => (
    { node: picture.appendChild(bar(`switch ${kind}`, span, middle + half + 3, isStrip ? 4 : 8)), isOn }));
  const carriage = picture.appendChild(svg("svg", { class: "carriage" },
    svg("rect", { x: -2 * half - 1, y: middle - 1.7 * half, width: 4 * half + 2, height: 2.7 * half, rx: 3 }),
    svg("path", { d: `M0 ${middle - 1.7 * half}V${middle + half + 3}` })));
  return { picture, carriage, trail, switches, placed };
}

export function stagesPanel(project, history, areStrips) {
  $("axes").classList.toggle("strips", areStrips);
  setText($("machine-note"), project.live ? "where the PLC takes it to be" : "drawn where it truly is; figures as the PLC has them");
  const views = project.axes.map((axis) => {
    const parts = stage(axis, areStrips);
    const [position, words] = ["position", "state"].map((kind) => html("span", { class: kind }));
    const row = html("div", { class: "axis" }, html("strong", {}, axis.name), parts.picture, position, words);
    $("axes").append(row);
    return { ...parts, row, position, words, axis };
  });

  const move = history.onChange(() => views.forEach(({ carriage, trail, placed }, n) => {
    const samples = history.axes[n], now = samples.at(-1);
    if (!now) return;
    carriage.setAttribute("x", `${placed(now.carriage)}%`);
    if (areStrips) return;
    const places = samples.map((each) => placed(each.carriage));
    const steps = places.map((x, index) => {
      const joins = Math.abs(x - places[index - 1]) < 50; // not where the axis comes round
      return `${joins ? "L" : "M"}${x.toFixed(2)} ${(now.time - samples[index].time).toFixed(2)}`;
    });
    trail.setAttribute("d", steps.join(""));
  }));

  return {
    show(frame) {
      move();
      views.forEach(({ row, position, words, switches, axis }, n) => {
        const state = frame.axes[n];
        if (!state) return;
        const isUnhomed = !state.homed && state.state !== "Homing";
        const notes = [frame.running ? state.state : "PLC stopped", isUnhomed && "not homed"];
        setText(position, `${state.position.toFixed(areStrips ? 2 : 3).padStart(areStrips ? 7 : 8)} ${axis.unit}`);
        if (state.impact) notes.push("has hit a stop");
        words.title = notes.filter(Boolean).join(", ");
        setText(words, areStrips && isUnhomed && state.state === "Standstill" ? "Not homed" : words.title);
        row.classList.toggle("failed", Boolean(state.error));
        row.classList.toggle("on-cam", state.home);
        row.classList.toggle("unplaced", project.live && !state.homed);
        for (const { node, isOn } of switches) node.classList.toggle("on", isOn(state));
      });
    },
  };
}
