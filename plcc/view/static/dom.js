// Making and changing nodes. Text is only ever set as text, and never parsed.

export const $ = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function button(text, onClick, attributes = {}) {
  const node = html("button", attributes, text);
  node.addEventListener("click", onClick);
  return node;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Replaces the children of `node` only if `data` has changed, so that a click on one is not lost. */
export function refill(node, data, make) {
  const key = JSON.stringify(data);
  if (node.dataset.key !== key) node.replaceChildren(...data.map(make));
  node.dataset.key = key;
}

export const spelled = (value) => (typeof value === "boolean" ? (value ? "TRUE" : "FALSE") : value);

export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** Keeps the set of those observed nodes that show in `root`, or nearly do. */
export function onScreen(root, changed) {
  const showing = new Set();
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) showing[isIntersecting ? "add" : "delete"](target);
    changed([...showing]);
  }, { root, rootMargin: "25% 0px" });
  return (nodes) => {
    observer.disconnect();
    showing.clear();
    changed([]);
    for (const node of nodes) observer.observe(node);
  };
}

/** Gives a function that clears the canvas in `holder` and calls `draw(pen, width, height)`. */
export function painter(holder, draw) {
  const canvas = holder.querySelector("canvas");
  const pen = canvas.getContext("2d");
  let size = null;
  const paint = () => {
    if (!size?.width) return;
    pen.reset();
    pen.scale(canvas.width / size.width, canvas.height / size.height);
    pen.font = "11px system-ui, sans-serif";
    pen.lineJoin = "round";
    draw(pen, size.width, size.height);
  };
  new ResizeObserver(([entry]) => {
    size = { width: Math.floor(entry.contentRect.width), height: Math.floor(entry.contentRect.height) };
    Object.assign(canvas.style, { width: `${size.width}px`, height: `${size.height}px` });
    canvas.width = size.width * devicePixelRatio;
    canvas.height = size.height * devicePixelRatio;
    paint();
  }).observe(holder);
  return paint;
}

export function trace(pen, points, style, width = 1) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.strokeStyle = style;
  pen.lineWidth = width;
  pen.stroke();
}

/** Round numbers from `low` to `high`, at least two and seldom more than `count`. */
export function ticks(low, high, count) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / count));
  const step = unit * [1, 2, 5, 10].find((n) => n * unit * count >= high - low);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  if (length < 2) return ticks(low, high, 1.5 * count);
  return Array.from({ length }, (_, n) => Number(((first + n) * step).toPrecision(10)));
}
