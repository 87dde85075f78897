// The PLC's state and controls, the forces, and whatever has gone wrong.

import { $, button, html, refill, setText, spelled } from "./dom.js";

const REFUSAL_MS = 10_000;

const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

function alert({ cause, place, remedy }) {
  const lines = [place && `At ${place}`, remedy && sentence(remedy)].filter(Boolean);
  const title = html("strong", {}, /^\w+ /.test(cause) && !/^\S*[A-Z_]/.test(cause) ? sentence(cause) : cause);
  return html("div", { class: "alert" }, title, ...lines.map((line) => html("p", {}, line)));
}

/** An error reads like "16#0401, following error. Check for a jam". */
function axisProblems(axis, state) {
  const problems = [];
  if (state?.error) {
    const [, id, cause, advice] = state.error.match(/^([^,]*),? ?([^.]*)\.? ?(.*)$/);
    const remedy = `${advice && `${advice}. `}ErrorID ${id}. Remove the cause, then reset the axis.`;
    problems.push({ cause: `Axis ${axis.name} has stopped: ${cause}`, remedy });
  }
  if (state?.error && state.impact) {
    const remedy = "A real machine may be damaged.";
    const speed = `${state.impact.toPrecision(3)} ${axis.unit}/s`;
    problems.push({ cause: `Axis ${axis.name} has hit a mechanical stop at ${speed}`, remedy });
  }
  return problems;
}

/** plcc drive --speed may give one that is not on the list. */
function showSpeed(speed) {
  const next = [...$("speed").options].find(({ value }) => Number(value) >= speed);
  if (Number(next?.value) !== speed) $("speed").add(html("option", { value: speed }, `${speed} ×`), next);
  $("speed").value = speed;
}

export function headerPanel(project, link) {
  const controls = Object.fromEntries(
    [...document.querySelectorAll("[data-action]")].map((node) => [node.dataset.action, node]));
  for (const [action, node] of Object.entries(controls)) {
    node.addEventListener("click", () => link.send("control", { action }));
  }
  $("speed").addEventListener("change", () => link.send("speed", { factor: Number($("speed").value) }));
  $("release-all").addEventListener("click", () => link.send("release"));

  document.title = `${project.title} · plcc`;
  setText($("title"), project.title);
  const target = project.live ? `Board: ${project.board}` : "Simulator";
  setText($("target"), `${target} · a scan every ${project.period_ms} ms`);
  $("speed").hidden = project.live;
  $("stepping").hidden = project.live && project.axes.length > 0;
  let speed = 1;

  function showState(text, kind, problems, isStale) {
    setText($("state"), text);
    $("state").className = kind;
    document.body.classList.toggle("stale", isStale);
    refill($("standing"), problems, alert);
  }

  return {
    showLost: (text, problems) => showState(text, "stopped", problems, true),

    take({ replies }) {
      for (const problem of replies.flatMap((reply) => reply.refused ?? [])) {
        const node = alert(problem);
        node.addEventListener("click", () => node.remove());
        setTimeout(() => node.remove(), REFUSAL_MS);
        $("passing").replaceChildren(node);
      }
    },

    show(frame) {
      const axes = project.axes.flatMap((axis, n) => axisProblems(axis, frame.axes[n]));
      const state = !frame.running ? "Stopped" : frame.paused ? "Paused" : "Running";
      showState(state, state.toLowerCase(), [...frame.problems, ...axes], false);
      setText($("clock"), `${frame.time.toFixed(2)} s · scan ${frame.scans}`);
      controls.run.ariaPressed = state === "Running";
      controls.pause.ariaPressed = state === "Paused";
      for (const action of ["run", "pause", "scan", "stop"]) controls[action].disabled = !frame.running;
      if (speed !== frame.speed) showSpeed((speed = frame.speed));

      const forces = Object.entries(frame.forces);
      $("forces").hidden = !forces.length;
      refill($("forced"), forces, ([name, value]) =>
        button(`${name} = ${spelled(value)} ×`, () => link.send("release", { name }), { title: "Release" }));
    },
  };
}
