// Row counts and fill rates, run by run.
import { h, svg } from "./dom.js";
import { colourAt, number, percent, time } from "./words.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [480, 150, 52, 14, 10, 24];
const MOST_RUNS = 60;

export function runCharts(all) {
  const runs = all.slice(-MOST_RUNS);
  const columns = [...new Set(runs.flatMap((run) => Object.keys(run.fill)))];
  const most = Math.max(2, ...runs.map((run) => run.rows));
  const counts = [{ name: "rows", colour: colourAt(0), of: (run) => run.rows }];
  const rates = columns.map((name, i) => ({ name, colour: colourAt(i), of: (run) => run.fill[name] ?? 0 }));
  const swatch = (colour) => svg("svg", { width: 9, height: 9 }, svg("circle", { cx: 4.5, cy: 4.5, r: 4.5, fill: colour }));
  return h("div", { class: "charts" },
    h("figure", {}, h("figcaption", {}, h("h3", {}, "Rows")), chart(runs, counts, most + (most % 2), number)),
    h("figure", {},
      h("figcaption", {}, h("h3", {}, "Filled"), rates.map((it) => h("span", {}, swatch(it.colour), ` ${it.name} `, h("small", {}, percent(it.of(runs.at(-1))))))),
      chart(runs, rates, 1, percent)));
}

function chart(runs, lines, top, label) {
  const step = (WIDTH - LEFT - RIGHT) / runs.length;
  const x = (i) => LEFT + step * (i + 0.5);
  const y = (value) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - value / top);
  const level = (value) => [
    svg("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 8, y: y(value) + 4, "text-anchor": "end" }, label(value)),
  ];
  const failure = (run, i) =>
    run.status === "failed" && svg("rect", { x: x(i) - step / 2, y: TOP, width: step, height: y(0) - TOP });
  const line = ({ name, colour, of }) => [
    svg("polyline", { points: runs.map((run, i) => `${x(i)},${y(of(run))}`).join(" "), stroke: colour }),
    runs.map((run, i) =>
      svg("circle", { cx: x(i), cy: y(of(run)), r: 3, fill: colour },
        svg("title", {}, `Run ${run.run}, ${time(run.time)}: ${name} ${label(of(run))}`))),
  ];
  const names = lines.map((it) => it.name).join(", ");
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${names}, run by run` },
    runs.map(failure),
    [0, top / 2, top].map(level),
    lines.map(line),
    svg("text", { x: LEFT, y: HEIGHT - 5 }, time(runs[0].time)),
    runs.length > 1 && svg("text", { x: WIDTH - RIGHT, y: HEIGHT - 5, "text-anchor": "end" }, time(runs.at(-1).time)));
}
