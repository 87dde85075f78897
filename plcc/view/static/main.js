// Joins the panels to the PLC. A panel is { take(frame)?, show(frame)? }: it takes every frame as it
// comes, and shows the latest when the screen is next drawn.

import { controllerPanel } from "./controller.js";
import { $ } from "./dom.js";
import { faultsPanel } from "./faults.js";
import { gantryPanel, isGantry } from "./gantry.js";
import { headerPanel } from "./header.js";
import { History } from "./history.js";
import { ladderPanel } from "./ladder.js";
import { scopePanel } from "./scope.js";
import { stagesPanel } from "./stages.js";
import { terminalsPanel } from "./terminals.js";
import { variablesPanel } from "./variables.js";

const HEARTBEAT_MS = 100;
const STALE_MS = 1000;

const project = await (await fetch("project.json")).json();
const socket = new WebSocket(new URL("live", location).href.replace(/^http/, "ws"));
const watched = { instance: 0, rungs: [], names: {} };
let received = 0, drawn = 0, heardAt = performance.now(), latest = null, lost = null;

const link = {
  send(order, details = {}) {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ do: order, ...details }));
  },
  watch({ names, ...rungs } = {}) {
    Object.assign(watched, rungs);
    Object.assign(watched.names, names);
    link.send("watch", { ...watched, names: Object.values(watched.names).flat() });
  },
};

const header = headerPanel(project, link);
const panels = [
  header,
  ladderPanel(project, link),
  terminalsPanel(project, link),
  variablesPanel(project, link),
  controllerPanel(),
];
if (project.axes.length) {
  const history = new History(project.axes.length);
  const gantry = isGantry(project.axes);
  for (const axis of project.axes) axis.unit = gantry && /^(pan|tilt)$/i.test(axis.name) ? "°" : "mm";
  $("motion").hidden = false;
  panels.push(history, stagesPanel(project, history, gantry), scopePanel(project, history));
  if (gantry) panels.push(gantryPanel(project, history));
  if (!project.live) panels.push(faultsPanel(project, link));
}

function draw() {
  if ((lost = latest.lost)) header.showLost("No answer", lost);
  else for (const panel of panels) panel.show?.(latest);
  latest = null;
  link.send("alive", { drawn: (drawn = received) });
}

socket.addEventListener("open", () => link.watch());
socket.addEventListener("message", ({ data }) => {
  if (!latest) requestAnimationFrame(draw);
  latest = JSON.parse(data);
  received += 1;
  heardAt = performance.now();
  for (const panel of latest.lost ? [header] : panels) panel.take?.(latest);
});

setInterval(() => {
  link.send("alive", { drawn });
  if (socket.readyState === WebSocket.CLOSED) {
    const remedy = "Reload if plcc is still running. After a new start, open the new address.";
    header.showLost("Disconnected", [{ cause: "The page has lost plcc", remedy }]);
  } else if (!lost && performance.now() - heardAt > STALE_MS) {
    const silence = { cause: "The board has sent nothing new", remedy: "The values shown are old." };
    header.showLost("Waiting", project.live ? [silence] : []); // a simulator waits for a slow controller
  }
}, HEARTBEAT_MS);
