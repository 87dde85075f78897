// A push button for each BOOL input, and a lamp for each BOOL output.

import { $, button, html, setText } from "./dom.js";
import { shortNames } from "./variables.js";

const MOST = 64; // of each; the rest are among the variables

export function terminalsPanel(project, link) {
  const label = shortNames(project.variables);
  const [inputs, outputs] = ["input", "output"].map((side) =>
    project.variables.filter((each) => each.side === side && each.type === "BOOL").slice(0, MOST));
  const held = new Set();
  const lamps = new Map(), latches = new Map();

  function hold(name, down) {
    if (held.has(name) !== down) link.send("press", { name, down });
    held[down ? "add" : "delete"](name);
  }

  function pushButton({ name, address }) {
    const node = html("button", { class: "push lamp", title: `${address}: hold to press` }, label(name));
    const isKey = (event) => event.key === " " || event.key === "Enter";
    node.addEventListener("pointerdown", (event) => event.button === 0 && hold(name, true));
    node.addEventListener("keydown", (event) => isKey(event) && !event.repeat && hold(name, true));
    for (const end of ["pointerup", "pointerleave", "pointercancel", "keyup", "blur", "contextmenu"]) {
      node.addEventListener(end, () => hold(name, false));
    }
    lamps.set(name, node);
    return node;
  }

  /** Stands for a switch or a sensor. A board has real ones, which only a force overrides. */
  function latch({ name }) {
    const flip = () => link.send("write", { name, value: `${!node.classList.contains("on")}`, force: false });
    const title = `Switch ${label(name)} over, and leave it so`;
    const node = button("0", flip, { class: "latch", title, "aria-label": title });
    latches.set(name, node);
    return node;
  }

  for (const input of inputs) {
    $("inputs").append(html("div", { class: "joined" }, pushButton(input), ...(project.live ? [] : [latch(input)])));
  }
  for (const { name, address } of outputs) {
    lamps.set(name, $("outputs").appendChild(html("span", { class: "lamp", title: address }, label(name))));
  }
  $("io").hidden = !lamps.size;
  link.watch({ names: { terminals: [...lamps.keys()] } });

  const letGo = () => [...held].forEach((name) => hold(name, false));
  addEventListener("blur", letGo);
  addEventListener("pagehide", letGo);
  document.addEventListener("visibilitychange", letGo);

  return {
    show({ values, forces, pressed }) {
      for (const [name, node] of lamps) {
        node.classList.toggle("on", values[name] === true);
        node.classList.toggle("forced", Object.hasOwn(forces, name));
        node.classList.toggle("pressed", pressed.includes(name));
      }
      for (const [name, node] of latches) {
        const isOn = (values[name] === true) !== pressed.includes(name);
        node.classList.toggle("on", isOn);
        setText(node, isOn ? "1" : "0");
      }
    },
  };
}
