// The part of the field that is shown. All panels share one.

export class Camera {
  constructor(contents) {
    const [xs, ys] = [[], []];
    const depots = contents.runs.flatMap((run) => run.chargers.flatMap((charger) => charger.depot ?? []));
    for (const places of [
      contents.positions,
      depots,
      ...contents.runs.flatMap((run) => [run.fixedSinks, run.targets]),
    ]) {
      for (const [index, value] of places.entries()) (index % 2 ? ys : xs).push(value);
    }
    const ends = (values) => [
      values.reduce((a, b) => Math.min(a, b)),
      values.reduce((a, b) => Math.max(a, b)),
    ];
    [this.across, this.up] = [ends(xs), ends(ys)];
    this.fit();
  }

  fit() {
    [this.x, this.y, this.zoom] = [(this.across[0] + this.across[1]) / 2, (this.up[0] + this.up[1]) / 2, 1];
  }

  /** The pixels for a meter on this canvas. */
  scale(canvas) {
    const [wide, tall] = [this.across, this.up].map(([low, high]) => Math.max(high - low, 1));
    return this.zoom * Math.min((canvas.clientWidth - 36) / wide, (canvas.clientHeight - 36) / tall);
  }

  /** The place in meters of a canvas's pixel. */
  place(canvas, left, top) {
    const scale = this.scale(canvas);
    return [
      this.x + (left - canvas.clientWidth / 2) / scale,
      this.y - (top - canvas.clientHeight / 2) / scale,
    ];
  }

  /** Zooms by a factor, and keeps the place `around` where it is. */
  zoomBy(factor, around = [this.x, this.y]) {
    const zoom = Math.min(Math.max(this.zoom * factor, 0.5), 1000);
    this.x = around[0] + ((this.x - around[0]) * this.zoom) / zoom;
    this.y = around[1] + ((this.y - around[1]) * this.zoom) / zoom;
    this.zoom = zoom;
  }

  moveBy(canvas, right, down) {
    this.x -= right / this.scale(canvas);
    this.y += down / this.scale(canvas);
  }
}
