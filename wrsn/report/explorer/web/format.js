// Numbers with their units, and elements that hold text. A user's text never becomes markup.

const UNITS = {
  s: { ms: 1e-3, s: 1, min: 60, h: 3600, d: 86400 },
  J: { µJ: 1e-6, mJ: 1e-3, J: 1, kJ: 1e3, MJ: 1e6 },
  W: { nW: 1e-9, µW: 1e-6, mW: 1e-3, W: 1, kW: 1e3 },
  m: { cm: 0.01, m: 1, km: 1e3 },
  bit: { bit: 1, kbit: 1e3, Mbit: 1e6, Gbit: 1e9 },
};

/** An SI value in the largest unit that it has at least one of, such as "10.8 kJ". */
export function quantity(value, unit, digits = 3) {
  const fitting = Object.entries(UNITS[unit]).filter(([, size]) => size <= Math.abs(value));
  const [name, size] = fitting.at(-1) ?? [unit, 1];
  return `${Number((value / size).toPrecision(digits))} ${name}`;
}

/** A time of the run in the unit of its clock, such as "3.2041 d". */
export function clockTime(seconds, clock, decimals = clock.name === "rounds" ? 2 : 4) {
  return `${(seconds / clock.size).toFixed(decimals)} ${clock.name}`;
}

/** The largest of 1, 2 and 5 times a power of ten that is at most `value`. */
export function roundStep(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [5, 2, 1].find((factor) => factor * power <= value * 1.000001);
}

/** A new element with these properties, which holds these texts and elements. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A canvas's context, cleared and sharp on this screen, with the canvas's size in CSS pixels. */
export function freshContext(canvas, options) {
  const [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, window.devicePixelRatio];
  [canvas.width, canvas.height] = [Math.round(width * ratio), Math.round(height * ratio)];
  const context = canvas.getContext("2d", options);
  context.scale(ratio, ratio);
  context.font = "12px system-ui, sans-serif";
  return { context, width, height };
}
