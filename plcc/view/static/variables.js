// The list of variables, and the editor that sets or forces one.

import { $, button, html, onScreen, setText, spelled } from "./dom.js";

const MOST_ROWS = 250;
const HINTS = { TIME: "T#2s, or ms", BOOL: "TRUE or FALSE" };

/** Where only one program has variables, its name is left off. */
export function shortNames(variables) {
  const dotted = variables.filter(({ name }) => name.includes("."));
  const [prefix, ...others] = new Set(dotted.map(({ name }) => `${name.split(".")[0]}.`));
  const taken = new Set(variables.map(({ name }) => name));
  return (name) => {
    const short = prefix && !others.length && name.startsWith(prefix) ? name.slice(prefix.length) : name;
    return taken.has(short) ? name : short;
  };
}

export function variablesPanel(project, link) {
  const label = shortNames(project.variables);
  const variables = project.variables.toSorted((a, b) => Boolean(a.side) - Boolean(b.side));
  let showing = [], chosen = null;

  const observe = onScreen($("rows"), (rows) => {
    showing = rows;
    link.watch({ names: { rows: rows.map((row) => row.variable.name) } });
  });

  function row(variable) {
    const node = button("", () => choose(variable === chosen ? null : variable, node), { class: "row" });
    node.title = `${variable.name} : ${variable.type}`;
    node.variable = variable;
    node.append(
      html("span", {}, label(variable.name)),
      html("span", { class: "quiet" }, variable.address),
      html("span", { class: "reading" }));
    return node;
  }

  function list() {
    const wanted = $("filter").value.trim().toLowerCase();
    const found = variables.filter(({ name, address }) => `${name} ${address}`.toLowerCase().includes(wanted));
    const rows = found.slice(0, MOST_ROWS).map(row);
    const more = found.length > MOST_ROWS ? `${found.length - MOST_ROWS} more: use the filter.` : "";
    const note = wanted && !found.length ? "Press Enter to look it up." : more;
    $("rows").replaceChildren(...rows, ...(note ? [html("p", { class: "quiet" }, note)] : []));
    observe(rows);
  }

  function choose(variable, node) {
    chosen = variable;
    $("editor").hidden = !variable;
    if (!variable) return;
    setText($("edited"), `${variable.name} : ${variable.type}`);
    $("force").disabled = Boolean(variable.locked); // part of an axis or a library block
    const isOn = node?.lastChild.textContent === "TRUE";
    $("value").value = variable.type === "BOOL" && node ? spelled(!isOn) : "";
    $("value").placeholder = HINTS[variable.type] ?? "value";
    $("value").select();
  }

  function add(variable) {
    const index = variables.findIndex(({ name }) => name === variable.name);
    variables.unshift(...(index < 0 ? [variable] : variables.splice(index, 1)));
    $("filter").value = "";
    list();
    $("rows").scrollTo(0, 0);
    choose(variables[0]);
  }

  const write = (force) => link.send("write", { name: chosen.name, value: $("value").value, force });
  $("set").addEventListener("click", () => write(false));
  $("force").addEventListener("click", () => write(true));
  $("release").addEventListener("click", () => link.send("release", { name: chosen.name }));
  $("value").addEventListener("keydown", ({ key }) => key === "Enter" && write(false));
  $("filter").addEventListener("input", list);
  $("filter").addEventListener("keydown", ({ key, target: { value } }) => {
    if (key === "Enter" && value) link.send("find", { name: value });
  });
  list();

  return {
    take({ replies }) {
      for (const { found } of replies) if (found) add(found);
    },

    show({ values, forces }) {
      for (const node of showing) {
        const { name } = node.variable, value = values[name], reading = node.lastChild;
        node.classList.toggle("forced", Object.hasOwn(forces, name));
        node.classList.toggle("chosen", node.variable === chosen);
        reading.classList.toggle("on", value === true);
        reading.classList.toggle("off", value === false);
        setText(reading, Object.hasOwn(values, name) ? spelled(value) : "");
      }
      $("release").disabled = !(chosen && Object.hasOwn(forces, chosen.name));
    },
  };
}
