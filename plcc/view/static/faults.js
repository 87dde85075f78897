// Buttons that break a simulated axis. One that is lit repairs its fault.

import { $, button, html, refill } from "./dom.js";

const USUAL = ["jam", "encoder_frozen", "home_cut", "supply_sag", "limit1_positive_cut"];

const inWords = (fault) => fault.replaceAll("_", " ").replace(/limit(\d)/, "limit $1");

export function faultsPanel({ axes }, link) {
  const chosen = () => Number($("fault-axis").value);
  const inject = (axis, fault, present) => link.send("inject", { axis: axes[axis].name, fault, present });

  function faultButton([axis, fault, isPresent]) {
    const text = `${axis === chosen() ? "" : `${axes[axis].name}: `}${inWords(fault)}`;
    const attributes = { "aria-pressed": isPresent, title: isPresent ? "Repair it" : "Inject it" };
    return button(text, () => inject(axis, fault, !isPresent), attributes);
  }

  function menu(axis) {
    const others = axes[axis].faults.filter((fault) => !USUAL.includes(fault));
    const options = others.map((fault) => html("option", { value: fault }, inWords(fault)));
    const node = html("select", { "aria-label": "More faults" }, html("option", { value: "" }, "more…"), ...options);
    node.addEventListener("change", () => {
      if (node.value) inject(axis, node.value, true);
      node.value = "";
    });
    return node;
  }

  $("faults").hidden = false;
  $("fault-axis").append(...axes.map(({ name }, value) => html("option", { value }, name)));
  $("bridge").addEventListener("click", () => {
    link.send("bridge", { axis: axes[chosen()].name, held: $("bridge").checked });
  });

  return {
    show({ axes: states, running }) {
      const axis = chosen();
      const usual = USUAL.map((fault) => [axis, fault, states[axis]?.faults.includes(fault) ?? false]);
      const others = states.flatMap((state, n) =>
        (state?.faults ?? []).filter((fault) => n !== axis || !USUAL.includes(fault)).map((fault) => [n, fault, true]));
      refill($("fault-buttons"), [...usual, axis, ...others], (item) =>
        Array.isArray(item) ? faultButton(item) : menu(item));
      $("unnoticed").hidden = !(running && states.some((state) => state?.faults.length && !state.error));
      $("bridge").checked = states[axis]?.bridged;
    },
  };
}
