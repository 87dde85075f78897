// The rungs. Only those on the screen are built, and only their values are asked for.

import { $, html, onScreen, setText, svg } from "./dom.js";

const MOST_RUNGS = 200;

function build(holder) {
  const { top, width, height, marks } = holder.rung;
  const picture = svg("svg", { class: "ladder", viewBox: `0 ${top} ${width} ${height}`, width, height });
  holder.live = [];
  for (const [tag, attributes, text, signal] of marks) {
    const node = picture.appendChild(svg(tag, attributes, text));
    if (signal !== null) holder.live.push({ node, signal, kind: attributes.class });
  }
  holder.append(picture);
}

function markForce(name, isForced) {
  if (name.classList.contains("forced") === isForced) return;
  if (name.classList.toggle("forced")) {
    const { x, y, width, height } = name.getBBox();
    name.before(svg("rect", { class: "force", x: x - 3, y, width: width + 6, height, rx: 3 }));
  } else {
    name.previousSibling.remove();
  }
}

function light(mark, state, forces) {
  const { node, kind } = mark;
  if (kind === "name") markForce(node, Object.hasOwn(forces, state));
  if (mark.state === state) return;
  mark.state = state;
  if (kind === "value") {
    node.textContent = typeof state === "string" ? state : "";
  } else if (kind === "name") {
    if (state) node.dataset.name = state;
  } else {
    node.classList.toggle("on", state === true);
    node.classList.toggle("unknown", state === null);
  }
}

export function ladderPanel(project, link) {
  if (!project.instances.length) {
    $("ladder-panel").hidden = true;
    return {};
  }
  let instance = 0, holders = [], built = [];

  const observe = onScreen($("ladder"), (showing) => {
    for (const holder of built.filter((each) => !showing.includes(each))) {
      holder.replaceChildren();
      holder.live = null;
    }
    built = showing.slice(0, MOST_RUNGS);
    for (const holder of built) if (!holder.live) build(holder);
    link.watch({ instance, rungs: built.map((holder) => holder.number) });
  });

  /** All of the widest rung shows, unless that would make the usual ones too small to read. */
  function fit() {
    const room = $("ladder").clientWidth;
    const widths = [...new Set(holders.map((holder) => holder.rung.width))];
    const least = Math.max(0.7, Math.min(0.9, room / Math.min(...widths)));
    $("rungs").style.zoom = holders.length ? Math.min(1.2, Math.max(least, room / Math.max(...widths))) : 1;
  }

  function open() {
    instance = Number($("instance").value);
    const { rungs, problem } = project.sheets[project.instances[instance].sheet];
    holders = rungs.map((rung, number) => {
      const holder = Object.assign(html("div", { class: "rung" }), { rung, number });
      Object.assign(holder.style, { width: `${rung.width}px`, height: `${rung.height}px` });
      return holder;
    });
    $("rungs").replaceChildren(...(problem ? [html("p", {}, problem)] : holders));
    $("ladder").scrollTo(0, 0);
    fit();
    observe(holders);
  }

  $("instance").append(...project.instances.map(({ title }, value) => html("option", { value }, title)));
  $("instance").addEventListener("change", open);
  $("rungs").addEventListener("click", ({ target: { dataset: { name } } }) => {
    if (name) link.send("find", { name });
  });
  if (!project.probed) setText($("ladder-note"), "from variables; dashed is unknown");
  new ResizeObserver(fit).observe($("ladder"));
  open();

  return {
    show(frame) {
      if (frame.instance !== instance) return;
      for (const [number, [runs, states]] of Object.entries(frame.rungs)) {
        const holder = holders[number];
        holder.classList.toggle("idle", !runs);
        for (const mark of holder.live ?? []) light(mark, states[mark.signal], frame.forces);
      }
    },
  };
}
