// A page, with its tree folded away beside it. They have one cursor, and the path to it is below.
import { useDraft } from "../../core/drafts.js";
import { h, useEffect, useMemo, useRef, useState } from "../../core/preact.js";
import { cut } from "../../core/words.js";
import { SearchBox } from "../controls.js";
import { Checkbox } from "../form.js";
import { FetchAssets } from "./fetch-assets.js";
import { PageFrame } from "./frame.js";
import { lineOf, ownText, pathOf } from "./nodes.js";
import { NodeTree } from "./tree.js";

/** @import { PageNode, Tree } from "./nodes.js" */

const CODE = ["script", "style"];

/**
 * Give it the version as its `key`. It scrolls to `revealed` when that changes. The tree, if it is
 * open, takes the focus when `focusRequest` does.
 * @param {{ tree: Tree, colours?: Map<PageNode, string>, revealed?: PageNode, focusRequest?: number, onPick?: (node: PageNode, words?: string) => void }} props
 */
export function PagePanes({ tree, colours, revealed: wanted, focusRequest = 0, onPick }) {
  const [hasTree, setHasTree] = useDraft(["tree"], false, localStorage);
  const [isStyled, setStyled] = useState(true);
  const [chosen, setChosen] = useState(/** @type {PageNode | undefined} */ (undefined));
  const [revealed, setRevealed] = useState(/** @type {{ node?: PageNode }} */ ({}));
  const [ownRequests, setOwnRequests] = useState(0);
  useEffect(() => wanted && setRevealed({ node: wanted }), [wanted]);

  /** @param {PageNode} node */
  function move(node) {
    setChosen(node);
    setRevealed({ node });
  }

  /** @param {PageNode} node @param {string} [words] */
  function pick(node, words) {
    setChosen(node);
    onPick?.(node, words);
  }

  /** @param {PageNode} node */
  function pickInTree(node) {
    move(node);
    onPick?.(node);
  }

  const pairs = Object.entries(chosen?.attributes ?? {});
  return h(
    "div",
    { class: "column grow" },
    h(FetchAssets, { tree }),
    h(
      "div",
      { class: "panes grow" },
      h(PageFrame, { tree, isStyled, chosen, revealed, colours, onPick: pick }),
      hasTree &&
        h(
          "div",
          { class: "column" },
          h(NodeTree, {
            tree,
            chosen,
            colours,
            focusRequest: focusRequest + ownRequests,
            onMove: move,
            onPick: pickInTree,
          }),
          h(
            "dl",
            { class: "attributes" },
            pairs.map(([name, value]) => [h("dt", {}, `@${name}`), h("dd", {}, cut(value, 300))]),
          ),
        ),
    ),
    h(
      "div",
      { class: "foot row" },
      h(Path, { node: chosen, onPick: pick }),
      h(Finder, { tree, onFind: move, onLeave: () => setOwnRequests(ownRequests + 1) }),
      h(
        Checkbox,
        {
          checked: isStyled,
          onChange: setStyled,
          title: "Turn the page's own styles off to see what they hide or cover",
        },
        "Styles",
      ),
      h(
        Checkbox,
        {
          checked: hasTree,
          onChange: setHasTree,
          title: "The page's elements, for the mouse and the keyboard",
        },
        "Tree",
      ),
    ),
  );
}

/** @param {{ node?: PageNode, onPick: (node: PageNode) => void }} props */
function Path({ node, onPick }) {
  const path = useRef(/** @type {HTMLDivElement | null} */ (null));
  useEffect(() => path.current?.scrollTo({ left: path.current.scrollWidth }), [node]);
  return h(
    "div",
    { ref: path, class: "path grow", role: "group", "aria-label": "Path", title: node && pathOf(node) },
    lineOf(node).map((it) =>
      h(
        "button",
        { type: "button", tabIndex: -1, onClick: () => onPick(it) },
        `/${it.name}${it.position > 1 ? `[${it.position}]` : ""}`,
      ),
    ),
  );
}

/** @param {{ tree: Tree, onFind: (node: PageNode) => void, onLeave: () => void }} props */
function Finder({ tree, onFind, onLeave }) {
  const [{ text, step }, setSearch] = useState({ text: "", step: 0 });
  const words = text.trim().toLowerCase();
  const matches = useMemo(
    () =>
      words
        ? tree.nodes.filter(
            (it) => it.name && !CODE.includes(it.name) && ownText(it).toLowerCase().includes(words),
          )
        : [],
    [tree, words],
  );
  const at = ((step % matches.length) + matches.length) % matches.length;
  useEffect(() => matches[at] && onFind(matches[at]), [matches, step]);
  return h(
    "span",
    { class: "row finder" },
    h("small", { role: "status" }, words && (matches.length ? `${at + 1} of ${matches.length}` : "none")),
    h(SearchBox, {
      label: "Find in the page",
      title: "Enter finds the next, and ↓ goes to it in the tree",
      value: text,
      onChange: (text) => setSearch({ text, step: 0 }),
      onKeyDown(event) {
        if (event.key === "Enter") setSearch({ text, step: step + (event.shiftKey ? -1 : 1) });
        if (event.key === "ArrowDown") onLeave();
      },
    }),
  );
}
