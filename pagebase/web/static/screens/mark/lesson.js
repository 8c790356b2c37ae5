// What the user has taught about one collection, and the rule and the table that follow from it.
import { api } from "../../core/api.js";
import { useDraft } from "../../core/drafts.js";
import { useMemo, useState } from "../../core/preact.js";
import { useRequest } from "../../core/requests.js";
import { colourAt } from "../../core/words.js";
import { nodeAt } from "../../parts/page/nodes.js";
import { examplesOf, fieldsOf, withMark } from "./marks.js";

/** @import { Mark } from "./marks.js" */
/** @import { PageNode, Tree } from "../../parts/page/nodes.js" */
/** @typedef {ReturnType<typeof useLesson>} Lesson */
/**
 * `list` is one that Find lists offered, and takes the place of the marks. `edited` is what was
 * typed over the rule.
 * @typedef {{ marks: Mark[], shape: string, list: { url: string, region?: number } | null, edited: string | null }} Taught
 */

/** @type {Taught} */
const NOTHING = { marks: [], shape: "page", list: null, edited: null };

/** @param {string} collection */
export function useLesson(collection) {
  const [taught, setTaught] = useDraft(["marks", collection], NOTHING);
  const { marks, shape, list, edited } = taught;
  const isList = shape === "list";
  // The edited text that was last run.
  const [tried, setTried] = useState(edited);

  const examples = examplesOf(marks, isList);
  const learning = useRequest(
    !list &&
      marks.length &&
      ((signal) => api.post("learn", { examples, is_list: isList, collection }, { signal })),
    [examples, isList],
  );
  const finding = useRequest(list && ((signal) => api.post("records", { ...list, collection }, { signal })), [
    list,
  ]);
  const trying = useRequest(tried && ((signal) => api.post("query", { query: tried }, { signal })), [tried]);
  const proposing = list ? finding : learning;
  const shown = tried ? trying : proposing;
  /** @type {Api.Rule | undefined} */
  const rule = learning.last?.rule;
  /** @type {Api.Found | undefined} */
  const found = finding.last;
  const proposed = found?.query ?? rule?.query ?? "";
  const query = edited ?? proposed;

  /** A new rule takes the place of the edited one. @param {Partial<Taught>} change */
  function teach(change) {
    setTaught({ ...taught, list: null, edited: null, ...change });
    setTried(null);
  }

  return {
    collection,
    marks,
    shape,
    list,
    rule,
    found,
    query,
    /** @type {Api.Table | undefined} */
    preview: tried ? trying.last : proposing.last?.preview,
    isPreviewed: !shown.isLoading && query === (tried ?? proposed),
    isBusy: shown.isLoading,
    isEdited: edited !== null,
    isEmpty: !marks.length && !list && !edited,
    failure: tried ? undefined : proposing.isCancelled ? "Cancelled." : proposing.error?.message,
    queryError: trying.error,
    /** @param {Mark} mark */
    add: (mark) => teach({ marks: withMark(marks, mark, isList) }),
    /** @param {Mark[]} gone */
    remove: (gone) => teach({ marks: marks.filter((it) => !gone.includes(it)) }),
    /** @param {string} shape */
    setShape: (shape) => teach({ shape }),
    /** @param {Taught["list"]} list */
    chooseList: (list) => teach({ list }),
    /** @param {number} region */
    chooseRegion: (region) => teach({ list: list && { ...list, region } }),
    startOver: () => teach({ marks: [] }),
    /** @param {string} text */
    edit: (text) => setTaught({ ...taught, edited: text }),
    run: () => (edited === tried ? shown.reload() : setTried(edited)),
    cancel: shown.cancel,
  };
}

/**
 * The colour of each element that the rule reads on this page, and the first of them.
 * @param {Lesson} lesson @param {Api.Page} page @param {Tree | undefined} tree
 */
export function useHighlights({ rule, found, list, marks, collection }, { url, version }, tree) {
  const locator = rule?.locator;
  const located = useRequest(
    locator && ((signal) => api.post("locate", { locator, url, collection }, { signal })),
    [locator, version],
  );
  const region = list?.url === url ? found?.regions.find((it) => it.number === found.region) : undefined;
  const colours = useMemo(() => {
    /** @type {Api.Place[]} */
    const places = region ? [{ field: "", path: region.path }] : (located.data ?? []);
    const fields = fieldsOf(marks);
    /** @type {Map<PageNode, string>} */
    const painted = new Map();
    for (const { field, path } of places) {
      const node = tree && nodeAt(tree, path);
      if (node) painted.set(node, colourAt(Math.max(0, fields.indexOf(field))));
    }
    return painted;
  }, [located.data, region, tree]);
  // On a page with marks, the user is already where the values are.
  const [first] = !region && marks.some((it) => it.url === url) ? [] : colours.keys();
  return { colours, first };
}
