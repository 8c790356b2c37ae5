// Lines over a series of moments.
import { h } from "../core/preact.js";
import { time } from "../core/words.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [480, 150, 64, 14, 10, 24];

/**
 * Each line has a value for each point, from `bottom` to `top`, or null for a gap.
 * @param {{ label: string, points: { time: string, title: string, isBad?: boolean }[], lines: { name: string, colour: string, values: (number | null)[] }[], bottom?: number, top: number, format: (value: number) => string }} props
 */
export function Chart({ label, points, lines, bottom = 0, top, format }) {
  const step = (WIDTH - LEFT - RIGHT) / points.length;
  /** @param {number} index */
  const x = (index) => LEFT + step * (index + 0.5);
  /** @param {number} value */
  const y = (value) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - (value - bottom) / (top - bottom));
  return h(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    points.map(
      ({ isBad }, i) =>
        isBad && h("rect", { x: x(i) - step / 2, y: TOP, width: step, height: y(bottom) - TOP }),
    ),
    [bottom, (bottom + top) / 2, top].map((level) => [
      h("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(level), y2: y(level) }),
      h("text", { x: LEFT - 8, y: y(level) + 4, "text-anchor": "end" }, format(level)),
    ]),
    lines.map(({ name, colour, values }) => [
      h("path", {
        d: values
          .map((it, i) => (it === null ? "" : `${values[i - 1] == null ? "M" : "L"}${x(i)},${y(it)}`))
          .join(""),
        stroke: colour,
      }),
      values.map(
        (value, i) =>
          value !== null &&
          h(
            "circle",
            { cx: x(i), cy: y(value), r: 3, fill: colour },
            h("title", {}, `${points[i].title}, ${time(points[i].time)}: ${name} ${format(value)}`),
          ),
      ),
    ]),
    h("text", { x: LEFT, y: HEIGHT - 5 }, time(points[0].time)),
    points.length > 1 &&
      h(
        "text",
        { x: WIDTH - RIGHT, y: HEIGHT - 5, "text-anchor": "end" },
        time(points[points.length - 1].time),
      ),
  );
}
