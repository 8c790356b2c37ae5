// Lines over a series of moments.
import { h } from "../core/preact.js";
import { time } from "../core/words.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [480, 150, 52, 14, 10, 24];

/**
 * Each line has a value for each point, from 0 to `top`.
 * @param {{ label: string, points: { time: string, title: string, isBad?: boolean }[], lines: { name: string, colour: string, values: number[] }[], top: number, format: (value: number) => string }} props
 */
export function Chart({ label, points, lines, top, format }) {
  const step = (WIDTH - LEFT - RIGHT) / points.length;
  /** @param {number} index */
  const x = (index) => LEFT + step * (index + 0.5);
  /** @param {number} value */
  const y = (value) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - value / top);
  return h(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    points.map(
      ({ isBad }, i) => isBad && h("rect", { x: x(i) - step / 2, y: TOP, width: step, height: y(0) - TOP }),
    ),
    [0, top / 2, top].map((level) => [
      h("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(level), y2: y(level) }),
      h("text", { x: LEFT - 8, y: y(level) + 4, "text-anchor": "end" }, format(level)),
    ]),
    lines.map(({ name, colour, values }) => [
      h("polyline", { points: values.map((value, i) => `${x(i)},${y(value)}`).join(" "), stroke: colour }),
      values.map((value, i) =>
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
