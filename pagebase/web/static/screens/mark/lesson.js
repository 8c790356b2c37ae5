// What the user has taught about one collection, and the rule and the table that follow from it.
import { api, Refusal } from "../../core/api.js";
import { useDraft } from "../../core/drafts.js";
import { useMemo, useState } from "../../core/preact.js";
import { useRequest } from "../../core/requests.js";
import { colourAt } from "../../core/words.js";
import { nodeAt } from "../../parts/page/nodes.js";
import { examplesOf, fieldsOf, withMark } from "./marks.js";

/** @import { Denial, Mark } from "./marks.js" */
/** @import { Tree } from "../../parts/page/nodes.js" */
/** @typedef {ReturnType<typeof useLesson>} Lesson */
/**
 * `list` is one that Find lists offered, and takes the place of the marks. `edited` is what was
 * typed over the rule.
 * @typedef {{ marks: Mark[], denials: Denial[], typed: boolean, types: Record<string, string>, shape: string, list: { url: string, region?: number } | null, edited: string | null }} Taught
 */

/** @type {Taught} */
const NOTHING = { marks: [], denials: [], typed: false, types: {}, shape: "page", list: null, edited: null };

/** @param {string} collection */
export function useLesson(collection) {
  const [kept, setTaught] = useDraft(["marks", collection], NOTHING);
  const taught = { ...NOTHING, ...kept };
  const { marks, denials, typed, shape, list, edited } = taught;
  const isList = shape === "list";
  // A change that waits for leave to replace the edited text.
  const [waiting, setWaiting] = useState(/** @type {Partial<Taught> | null} */ (null));
  // The edited text that was last run.
  const [tried, setTried] = useState(edited);

  const fields = fieldsOf(marks);
  const types = Object.fromEntries(Object.entries(taught.types).filter(([field]) => fields.includes(field)));
  const asked = { examples: examplesOf(marks, denials, isList), is_list: isList, typed, types, collection };
  const learning = useRequest(!list && marks.length && ((signal) => api.post("learn", asked, { signal })), [
    asked,
  ]);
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
  function replace(change) {
    const next = { ...taught, list: null, edited: null, ...change };
    const names = fieldsOf(next.marks);
    /** @param {Denial} denial */
    const applies = ({ field, item }) => [field, item?.field].every((it) => !it || names.includes(it));
    setTaught({ ...next, denials: next.denials.filter(applies) });
    setTried(null);
  }

  /** @param {Partial<Taught>} change */
  const teach = (change) => (edited === null || edited === proposed ? replace(change) : setWaiting(change));

  /** A mark and a denial of the same value cannot both hold, so the later one does. @param {Denial} denial @param {Mark} mark */
  const clash = ({ url, field, item }, mark) =>
    !item && url === mark.url && (field ?? mark.field) === mark.field;

  return {
    collection,
    marks,
    denials,
    typed,
    types,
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
    /** If a change waits: makes it, and drops the edits. */
    confirm: waiting && (() => replace(waiting)),
    dismiss: () => setWaiting(null),
    /** @param {Mark} mark @param {Mark[]} wrong The marks whose place it takes. */
    add(mark, wrong) {
      const others = marks.flatMap((it) => (it === wrong[0] ? [mark] : wrong.includes(it) ? [] : [it]));
      teach({ marks: withMark(others, mark, isList), denials: denials.filter((it) => !clash(it, mark)) });
    },
    /** @param {Denial} denial @param {Mark[]} wrong */
    deny(denial, wrong = []) {
      const left = marks.filter((it) => !clash(denial, it) && !wrong.includes(it));
      if (denial.field === null ? !left.length : !fieldsOf(left).includes(denial.field))
        throw new Refusal({ error: "That would leave no example. Mark a value somewhere else first." });
      const others = denials.filter((it) => JSON.stringify(it) !== JSON.stringify(denial));
      teach({ marks: left, denials: [...others, denial] });
    },
    /** @param {Denial} gone */
    allow: (gone) => teach({ denials: denials.filter((it) => it !== gone) }),
    /** @param {string} field @param {string} type */
    setType: (field, type) => teach({ types: { ...types, [field]: type } }),
    /** @param {boolean} typed */
    setTyped: (typed) => teach({ typed, types: {} }),
    /** @param {Mark[]} gone */
    remove: (gone) => teach({ marks: marks.filter((it) => !gone.includes(it)) }),
    /** @param {string} shape */
    setShape: (shape) => teach({ shape, denials: denials.filter((it) => !it.item) }),
    /** @param {Taught["list"]} list */
    chooseList: (list) => teach({ list }),
    /** @param {number} region */
    chooseRegion: (region) => teach({ list: list && { ...list, region } }),
    startOver: () => replace({ ...NOTHING, shape }),
    /** @param {string} text */
    edit: (text) => setTaught({ ...taught, edited: text }),
    run: () => (edited === tried ? shown.reload() : setTried(edited)),
    cancel: shown.cancel,
  };
}

/**
 * The elements that the rule reads on this page, the colour of each, and the first of them.
 * @param {Lesson} lesson @param {Api.Page} page @param {Tree | undefined} tree
 */
export function useHighlights({ rule, found, list, marks, collection }, { url, version }, tree) {
  const locator = rule?.locator;
  const located = useRequest(
    locator && ((signal) => api.post("locate", { locator, url, collection }, { signal })),
    [locator, version],
  );
  const region = list?.url === url ? found?.regions.find((it) => it.number === found.region) : undefined;
  const { places, colours } = useMemo(() => {
    /** @type {Api.Place[]} */
    const paths = region ? [{ field: "", path: region.path }] : (located.data ?? []);
    const fields = fieldsOf(marks);
    const places = paths.flatMap((it) => {
      const node = tree && nodeAt(tree, it.path);
      return node ? [{ ...it, node }] : [];
    });
    const colours = new Map(places.map((it) => [it.node, colourAt(Math.max(0, fields.indexOf(it.field)))]));
    return { places, colours };
  }, [located.data, region, tree]);
  // On a page with marks, the user is already where the values are.
  const [first] = !region && marks.some((it) => it.url === url) ? [] : colours.keys();
  return { places, colours, first };
}
