// What a controller sees, the move that it recognised, and the score.

import { $, colour, painter, setText, trace } from "./dom.js";

const CHANNELS = [...["blue", "amber", "on", "red"].map(colour), "#c792ff", "#4fd6d6", "#ff9ad5", "#dbe2ec"];

function drawVideo(pen, width, height, picture, box) {
  const scale = Math.min(width / picture.width, height / picture.height);
  const [w, h] = [picture.width * scale, picture.height * scale];
  pen.translate((width - w) / 2, (height - h) / 2);
  pen.drawImage(picture, 0, 0, w, h);
  Object.assign(pen, { strokeStyle: colour("on"), lineWidth: 2 });
  if (box) pen.strokeRect(box[0] * w, box[1] * h, box[2] * w, box[3] * h);
}

function drawSignal(pen, width, height, { signal, channels }) {
  const values = signal.flat().filter(Number.isFinite);
  const low = Math.min(...values), range = Math.max(...values) - low || 1;
  let left = 4;
  signal.forEach((series, n) => {
    const points = series.map((value, index) =>
      [(index * width) / (series.length - 1), height - 4 - (((value ?? NaN) - low) / range) * (height - 24)]);
    trace(pen, points, CHANNELS[n], 1.4);
    pen.fillStyle = CHANNELS[n];
    pen.fillText(channels[n] ?? "", left, 11);
    left += pen.measureText(channels[n] ?? "").width + 12;
  });
}

export function controllerPanel() {
  let display = null, shown = null, video = null;

  const paint = painter($("feed"), (pen, width, height) => {
    if (shown?.jpeg && video) drawVideo(pen, width, height, video.picture, video.box);
    else if (shown?.signal) drawSignal(pen, width, height, shown);
  });

  async function decode({ jpeg, box }) {
    const bytes = Uint8Array.from(atob(jpeg), (character) => character.charCodeAt(0));
    const picture = await createImageBitmap(new Blob([bytes], { type: "image/jpeg" }));
    video?.picture.close();
    video = { picture, box };
    paint();
  }

  return {
    take(frame) {
      display = frame.display ?? display;
    },

    show() {
      if (display === shown) return;
      const { jpeg, signal, move, score } = (shown = display);
      $("controller").hidden = false;
      $("feed").hidden = !(jpeg || signal);
      $("verdict").hidden = !move && score === null;
      $("score-bar").hidden = score === null;
      $("score-bar").value = score ?? 0;
      $("verdict").className = score < 50 ? "poor" : score < 80 ? "fair" : "";
      setText($("score"), score === null ? "" : `${Math.round(score)} / 100`);
      for (const key of ["source", "move", "advice"]) setText($(key), display[key]);
      setText($("status"), move && display.status.includes(move) ? "" : display.status);
      $("source").title = display.source;
      if (jpeg) decode(display);
      else paint();
    },
  };
}
