// What the next click in the page means, and what it teaches.
import { asRefusal, Refusal } from "../../core/api.js";
import { useState } from "../../core/preact.js";
import { toast } from "../../core/toast.js";
import { nodeAt } from "../../parts/page/nodes.js";
import { areApart, contradicts, nearest, shareItem } from "./lists.js";
import { valuesAt } from "./mark-form.js";

/** @import { PageNode, Tree } from "../../parts/page/nodes.js" */
/** @import { Mark } from "./marks.js" */
/**
 * The field's right or next value, or an item that lacks it. With no field, an item that is no row.
 * @typedef {{ field: string | null, wanted: "right" | "next" | "item" }} Expected
 */

/**
 * `places` are the elements that the rule reads on this page.
 * @param {import("./lesson.js").Lesson} lesson @param {Api.Page} page @param {Tree | undefined} tree @param {(Api.Place & { node: PageNode })[]} places
 */
export function useClicks(lesson, { url, version }, tree, places) {
  const [picked, setPicked] = useState(
    /** @type {{ version: number, node: PageNode, words?: string } | null} */ (null),
  );
  const [expected, setExpected] = useState(/** @type {Expected | null} */ (null));
  const [focusRequest, setFocusRequest] = useState(0);
  const isList = lesson.shape === "list";

  /** @param {Expected | null} next */
  function expect(next) {
    setPicked(null);
    setExpected(next);
    setFocusRequest(focusRequest + 1);
  }

  /** The marks on this page whose elements pass the test. @param {(node: PageNode) => boolean} test */
  const marksWhere = (test) =>
    lesson.marks.filter((it) => {
      const node = it.url === url && tree && nodeAt(tree, it.path);
      return node && test(node);
    });

  /** @param {Mark} mark @param {PageNode} node */
  function mark(mark, node) {
    const isCorrection = expected?.wanted === "right" && expected.field === mark.field;
    const wrong = marksWhere((it) => isCorrection && (!isList || contradicts(node, it))).filter(
      (it) => it.field === mark.field,
    );
    const apartFrom = marksWhere((it) => areApart(it, node)).map((it) => it.path);
    lesson.add({ ...mark, apartFrom }, wrong);
    // One value does not show what the field's values have in common.
    const hasOthers = lesson.marks.some((it) => it.field === mark.field && it.several && !wrong.includes(it));
    expect(mark.several && !hasOthers ? { field: mark.field, wanted: "next" } : null);
  }

  /** The learner knows an item by one of its values. @param {string | null} field @param {PageNode} node */
  async function denyItem(field, node) {
    const others = places.filter((it) => it.field !== field);
    const whole = others.filter((it) => !lesson.marks.some((mark) => mark.field === it.field && mark.isPart));
    const place = [whole, others].map((it) => nearest(it, node)).find((it) => it && shareItem(it.node, node));
    if (!place) throw new Refusal({ error: "Click a coloured value of that item, in another field." });
    const reads = lesson.rule?.reads[place.field] ?? "text";
    const text = (await valuesAt(version, place.path))[reads] ?? "";
    const wrong = marksWhere((it) => shareItem(it, place.node)).filter(
      (it) => (field ?? it.field) === it.field,
    );
    lesson.deny({ field, url, version, item: { field: place.field, path: place.path, text, reads } }, wrong);
    expect(null);
  }

  return {
    picked: picked?.version === tree?.version ? picked : null,
    expected,
    focusRequest,
    expect,
    mark,
    /** @param {PageNode} node @param {string} [words] */
    pick(node, words) {
      if (expected?.wanted !== "item") return setPicked({ version, node, words });
      denyItem(expected.field, node).catch((error) => toast(asRefusal(error).message, "bad"));
    },
    /** That this page, or an item of it, lacks the field or is no row. @param {string | null} field */
    deny(field) {
      if (!isList) lesson.deny({ field, url, version });
      expect(isList ? { field, wanted: "item" } : null);
    },
  };
}
