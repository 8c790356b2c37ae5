// What the learner made of the marks, and the lists that were found without any.
import { button, h, link, notice, spacer } from "./dom.js";
import { fieldsOf } from "./marks.js";
import { colourAt, counted, cut, percent, shortUrl } from "./words.js";

function coloured(element, index) {
  element.style.setProperty("--colour", colourAt(index));
  return element;
}

const pageLink = (version, url, label) => h("a", { class: "clip", href: link("mark", { version }), title: url }, label);

export function fieldCards(marks, rule, { onfix, onremove }) {
  const remove = (label, gone) => button("×", () => onremove(gone), { class: "quiet", "aria-label": label, title: label });
  const card = (field, index) => {
    const own = marks.filter((it) => it.field === field);
    const has = (table) => rule && Object.hasOwn(rule[table], field);
    return coloured(h("div", { class: "field-card" },
      h("div", { class: "row" },
        h("strong", { class: "clip" }, field),
        has("coverage") && h("span", { class: `badge ${rule.coverage[field] === 1 ? "good" : "warn"}` }, `${percent(rule.coverage[field])} filled`),
        spacer(),
        button("Correct", () => onfix(field), { class: "link", "aria-label": `Correct ${field}` }),
        remove(`Remove ${field}`, own)),
      own.map((mark) =>
        h("div", { class: "row example" },
          pageLink(mark.version, mark.url, cut(mark.text, 100)),
          spacer(),
          own.length > 1 && remove("Remove this example", [mark]))),
      has("unlearned") && h("div", { class: "bad-text" }, rule.unlearned[field])), index);
  };
  const suggestion = ({ page, url, reason }) =>
    h("div", { class: "row" }, pageLink(page, url, shortUrl(url).split("/").findLast(Boolean)), h("span", { class: "muted clip", title: reason }, reason));
  return [
    fieldsOf(marks).map(card),
    rule?.warnings.length > 0 && notice("warn", rule.warnings),
    rule?.suggestions.length > 0 && h("div", { class: "suggestions" }, h("h3", {}, "Worth a look"), rule.suggestions.map(suggestion)),
  ];
}

export function regionCards(regions, chosen, onchoose) {
  return regions.map(({ number, count, sample }) =>
    h("button", { class: "region", "aria-pressed": `${number === chosen}`, onclick: () => onchoose(number) },
      h("strong", {}, counted(count, "record")),
      h("span", { class: "muted clip" }, sample)));
}
