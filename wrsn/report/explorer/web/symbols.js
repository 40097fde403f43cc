// The colors and symbols of the field, and their legend.

import { freshContext } from "./format.js";

export const TURN = 2 * Math.PI;
export const INK = "#1b1f24";
export const CHARGE_COLOR = "#009e73";
export const CHARGER_COLOR = "#6a3d9a";
export const OBSTACLE_COLORS = ["#d9d2c5", "#8a8170"];
export const SHADES = 24;
// From an empty battery to a full one. The two ends differ in gray too, and for color-blind readers.
const ENERGY_STOPS = [
  [228, 26, 28],
  [253, 174, 97],
  [116, 173, 209],
  [8, 48, 107],
];
export const ENERGY_COLORS = Array.from({ length: SHADES }, (_, shade) => {
  const place = (shade / (SHADES - 1)) * (ENERGY_STOPS.length - 1);
  const [low, high] = [ENERGY_STOPS[Math.floor(place)], ENERGY_STOPS[Math.ceil(place)]];
  return `rgb(${low.map((value, part) => Math.round(value + (place % 1) * (high[part] - value)))})`;
});

export function paint(context, fill, stroke, lineWidth = 1) {
  if (fill) Object.assign(context, { fillStyle: fill }).fill();
  if (stroke) Object.assign(context, { strokeStyle: stroke, lineWidth }).stroke();
  context.beginPath();
}

export function circle(context, x, y, radius) {
  context.moveTo(x + radius, y);
  context.arc(x, y, radius, 0, TURN);
}

export function line(context, from, to) {
  context.moveTo(...from);
  context.lineTo(...to);
}

/** A regular polygon with a corner at the top, or with `inner` a star. */
function polygon(context, x, y, radius, corners, inner) {
  const points = inner ? 2 * corners : corners;
  for (let point = 0; point < points; point++) {
    const [length, angle] = [inner && point % 2 ? inner : radius, (point * TURN) / points];
    context[point ? "lineTo" : "moveTo"](x + length * Math.sin(angle), y - length * Math.cos(angle));
  }
  context.closePath();
}

export function cross(context, x, y, size) {
  line(context, [x - size, y - size], [x + size, y + size]);
  line(context, [x - size, y + size], [x + size, y - size]);
}

// The symbols that the field and the legend share.
export const SYMBOLS = {
  "Dead node": (context, x, y, size = 4) => {
    cross(context, x, y, size);
    paint(context, null, INK, 2);
  },
  Sleeper: (context, x, y) => {
    circle(context, x, y, 4.5);
    paint(context, "white", ENERGY_COLORS.at(-1), 2.5);
  },
  Sink: (context, x, y) => {
    polygon(context, x, y, 8, 3);
    paint(context, INK, "white");
  },
  Depot: (context, x, y) => {
    context.rect(x - 9, y - 9, 18, 18);
    paint(context, null, INK);
  },
  Charger: (context, x, y, number = "") => {
    polygon(context, x, y, 10, 6);
    paint(context, null, "white", 6);
    polygon(context, x, y, 10, 6);
    paint(context, null, CHARGER_COLOR, 3);
    Object.assign(context, { fillStyle: CHARGER_COLOR }).fillText(number, x + 12, y + 16);
  },
  Stop: (context, x, y, size = 8) => {
    polygon(context, x, y, size, 4);
    paint(context, null, INK, 1.2);
  },
  Obstacle: (context, x, y) => {
    context.rect(x - 8, y - 6, 16, 12);
    paint(context, ...OBSTACLE_COLORS);
  },
  Beam: (context, x, y) => {
    circle(context, x, y, 9);
    paint(context, `${CHARGE_COLOR}30`, CHARGE_COLOR);
  },
  Head: (context, x, y, size = 9) => {
    polygon(context, x, y, size, 5, size * 0.5);
    paint(context, "#f0c419", "#7a5c00");
  },
  Buffer: (context, x, y, size = 6) => {
    context.rect(x - size, y - size, 2 * size, 2 * size);
    paint(context, "#b39ddb99");
  },
  Target: (context, x, y, covered = true) => {
    line(context, [x - 5, y], [x + 5, y]);
    line(context, [x, y - 5], [x, y + 5]);
    paint(context, null, covered ? INK : "#e41a1c", covered ? 1 : 3);
  },
  "Unheard target": (context, x, y) => SYMBOLS.Target(context, x, y, false),
};

/** Draws the scale of energy, and the symbols of these `layers`. */
export function drawLegend(canvas, layers, hasChargers) {
  const shown = { "Dead node": true, Sink: true, Depot: hasChargers, Charger: hasChargers };
  for (const name of ["Stop", "Beam", "Head", "Buffer", "Target", "Sleeper", "Obstacle"])
    shown[name] = layers.includes(`${name}s`);
  shown["Unheard target"] = shown.Target;
  let [x, y] = [225, 12];
  const places = Object.keys(SYMBOLS)
    .filter((name) => shown[name])
    .map((name) => {
      const width = 42 + 6.5 * name.length;
      [x, y] = x + width > canvas.clientWidth ? [width, y + 26] : [x + width, y];
      return [name, x - width + 12, y];
    });
  canvas.style.height = `${y + 14}px`;
  const { context } = freshContext(canvas);
  for (const [shade, fillStyle] of ENERGY_COLORS.entries()) {
    Object.assign(context, { fillStyle }).fillRect(86 + 4 * shade, 6, 4.5, 12);
  }
  const texts = [
    ["Node: empty", 0, 12],
    ["full", 188, 12],
    ...places.map(([name, left, top]) => [name, left + 15, top]),
  ];
  for (const [name, left, top] of places) SYMBOLS[name](context, left, top);
  for (const [text, left, top] of texts)
    Object.assign(context, { fillStyle: INK }).fillText(text, left, top + 4);
}
