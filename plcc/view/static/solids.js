// A small camera that draws lines and shaded boxes on a canvas. A point is [x, y, z], with z up.

import { trace } from "./dom.js";

const FACES = [[0, 2, 6, 4], [1, 5, 7, 3], [0, 4, 5, 1], [2, 3, 7, 6], [0, 1, 3, 2], [4, 6, 7, 5]];
const LIGHT = [0.72, 0.62, 0.86, 0.6, 0.45, 1.15]; // on the left, right, front, back, bottom and top

/** Corner n has the second x if its bit 0 is set, the second y for bit 1, and the second z for bit 2. */
export const corners = (...spans) =>
  Array.from({ length: 8 }, (_, n) => spans.map((span, axis) => span[(n >> axis) & 1]));

export const around = (middle, half) => [middle - half, middle + half];

export class Camera {
  /** It looks at the box of `bounds`, turned by `yaw` and from `pitch` above, and fits it in. */
  constructor(pen, width, height, bounds, { yaw, pitch }) {
    this.pen = pen;
    const middle = bounds.map(([low, high]) => (low + high) / 2);
    const distance = 2.4 * Math.hypot(...bounds.map(([low, high]) => high - low));
    const seen = (point) => {
      const [x, y, z] = point.map((value, axis) => value - middle[axis]);
      const across = x * Math.cos(yaw) + y * Math.sin(yaw), away = y * Math.cos(yaw) - x * Math.sin(yaw);
      const depth = distance + away * Math.cos(pitch) - z * Math.sin(pitch);
      return [across / depth, -(z * Math.cos(pitch) + away * Math.sin(pitch)) / depth, depth];
    };
    const outline = corners(...bounds).map(seen);
    const [xs, ys] = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...outline.map((p) => p[axis]))));
    const scale = 0.97 * Math.min(width / (xs[1] - xs[0]), height / (ys[1] - ys[0]));
    this.project = (point) => {
      const [x, y, depth] = seen(point);
      return [width / 2 + scale * (x - (xs[0] + xs[1]) / 2), height / 2 + scale * (y - (ys[0] + ys[1]) / 2), depth];
    };
  }

  line(points, style, width = 1) {
    trace(this.pen, points.map(this.project), style, width);
  }

  face(points, fill, edge = fill) {
    this.line([...points, points[0]], edge, 0.7);
    this.pen.fillStyle = fill;
    this.pen.fill();
  }

  edges(box, style) {
    box.forEach((corner, n) => {
      for (const bit of [1, 2, 4]) if (!(n & bit)) this.line([corner, box[n | bit]], style);
    });
  }

  solid(box, rgb) {
    FACES.forEach((face, n) => {
      const [a, b, c] = face.map((corner) => this.project(box[corner]));
      if ((b[0] - a[0]) * (c[1] - a[1]) < (b[1] - a[1]) * (c[0] - a[0])) return; // it faces away
      this.face(face.map((corner) => box[corner]), `rgb(${rgb.map((level) => level * LIGHT[n])})`);
    });
  }

  /** From the farthest to the nearest, by their middles. */
  solids(boxes) {
    const depth = ([box]) => this.project(box[0])[2] + this.project(box[7])[2];
    for (const [box, rgb] of boxes.toSorted((a, b) => depth(b) - depth(a))) this.solid(box, rgb);
  }

  label(text, point, style) {
    Object.assign(this.pen, { fillStyle: style, textAlign: "center", textBaseline: "middle" });
    this.pen.fillText(text, ...this.project(point).slice(0, 2));
  }
}
