// The one clock of all panels: playing, its speed, and the steps from one decision to the next.

import { clockTime, element, quantity } from "./format.js";
import { lastUpTo } from "./run.js";

// The simulated seconds that can pass in one real second.
const SPEEDS = [1, 10, 60, 600, 3600, 6 * 3600, 86400, 5 * 86400, 30 * 86400];
const ROUNDS = [1, 5, 20, 100, 500, 2000];
const USUAL_PLAYING_SECONDS = 90;

export class Clock {
  /** `changed` is called whenever the time has changed. */
  constructor(contents, changed) {
    Object.assign(this, { contents, changed, time: contents.start, isPlaying: false });
    const decided = contents.runs.flatMap((run) => [...(run.tracks.decisions?.times ?? [])]);
    this.decisions = Float64Array.from(decided.filter((time) => time >= contents.start)).sort();
    const [play, slider, speed] = ["play", "time", "speed"].map((id) => document.getElementById(id));
    Object.assign(this, { play, slider, speed });
    Object.assign(slider, { min: contents.start, max: contents.end, value: contents.start });
    const span = contents.end - contents.start;
    const { name, size } = contents.clock;
    const all = name === "rounds" ? ROUNDS.map((rounds) => rounds * size) : SPEEDS;
    const speeds = all.filter((seconds, index) => !index || seconds <= span);
    const label = (value) => (name === "rounds" ? clockTime(value, contents.clock, 0) : quantity(value, "s"));
    speed.append(
      ...speeds.map((value) => element("option", { value }, label(value).replace(/^1 rounds/, "1 round"))),
    );
    speed.value = speeds.find((seconds) => span / seconds <= USUAL_PLAYING_SECONDS) ?? speeds.at(-1);
    play.addEventListener("click", () => this.setPlaying(!this.isPlaying));
    slider.addEventListener("input", () => this.goTo(slider.valueAsNumber));
    this.show();
  }

  /** Pauses, and moves to a time. */
  goTo(time) {
    this.setPlaying(false);
    this.moveTo(time);
  }

  moveTo(time) {
    this.time = Math.min(Math.max(time, this.contents.start), this.contents.end);
    this.show();
    this.changed();
  }

  show() {
    this.slider.value = this.time;
    this.slider.ariaValueText = clockTime(this.time, this.contents.clock);
    document.getElementById("now").textContent = this.slider.ariaValueText;
  }

  setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    this.play.textContent = isPlaying ? "Pause" : "Play";
    cancelAnimationFrame(this.frame);
    if (!isPlaying) return;
    if (this.time >= this.contents.end) this.moveTo(this.contents.start);
    let before = performance.now();
    const advance = () => {
      // A hidden tab gets no frames, and must not skip ahead when it is shown again.
      const seconds = Math.min((performance.now() - before) / 1000, 0.5);
      before = performance.now();
      this.moveTo(this.time + seconds * this.speed.value);
      if (this.time < this.contents.end) this.frame = requestAnimationFrame(advance);
      else this.setPlaying(false);
    };
    this.frame = requestAnimationFrame(advance);
  }

  changeSpeed(steps) {
    this.speed.selectedIndex = Math.min(Math.max(this.speed.selectedIndex + steps, 0), this.speed.length - 1);
  }

  /** Goes to the next decision of any charger, or with -1 to the one before. */
  stepDecision(direction) {
    let index = lastUpTo(this.decisions, this.time);
    if (direction > 0) index++;
    else while (this.decisions[index] === this.time) index--;
    this.goTo(this.decisions[index] ?? (direction > 0 ? this.contents.end : this.contents.start));
  }

  /** Goes on by the time that a fifth of a second of playing takes, or with -1 back. */
  stepTime(direction) {
    this.goTo(this.time + (direction * this.speed.value) / 5);
  }
}
