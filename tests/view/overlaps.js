// Lists what collides in the ladders of a page, by the boxes that the browser gives each shape.
() => {
  const found = [];
  const name = (node) => `${node.getAttribute("class")} ${node.textContent}`.trim();
  const meet = (a, b) =>
    a.left + 0.5 < b.right && b.left + 0.5 < a.right && a.top + 0.5 < b.bottom && b.top + 0.5 < a.bottom;
  const holds = (a, b) =>
    a.left - 1 <= b.left && b.right <= a.right + 1 && a.top - 1 <= b.top && b.bottom <= a.bottom + 1;
  const mayHold = { box: ".pin, .type, .value", tag: ".name", flag: ".name", symbol: ".letter" };
  const encloses = (outer, inner) =>
    inner.node.matches(mayHold[outer.node.classList[0]] ?? "none") && holds(outer.box, inner.box);

  function* stretches(wire) {
    for (const run of wire.getAttribute("d").split("M").slice(1)) {
      const points = run.split("L").map((pair) =>
        new DOMPoint(...pair.split(" ").map(Number)).matrixTransform(wire.getScreenCTM()));
      for (const [n, b] of points.slice(1).entries()) {
        const a = points[n];
        if (a.x !== b.x && a.y !== b.y) found.push("a wire is slanted");
        yield new DOMRect(a.x, a.y, b.x - a.x, b.y - a.y);
      }
    }
  }

  for (const svg of document.querySelectorAll("svg.ladder")) {
    const paper = svg.getBoundingClientRect();
    const parts = [...svg.querySelectorAll("text, .symbol, .box, .tag, .flag")]
      .map((node) => ({ node, box: node.getBoundingClientRect() }))
      .filter(({ box }) => box.width);
    const wires = [...svg.querySelectorAll(".wire, .rail")].flatMap((wire) => [...stretches(wire)]);
    for (const [n, part] of parts.entries()) {
      if (!holds(paper, part.box)) found.push(`${name(part.node)} is cut off`);
      if (wires.some((wire) => meet(wire, part.box))) found.push(`a wire crosses ${name(part.node)}`);
      for (const other of parts.slice(0, n)) {
        if (meet(part.box, other.box) && !encloses(other, part)) {
          found.push(`${name(part.node)} overlaps ${name(other.node)}`);
        }
      }
    }
  }
  return found;
}
