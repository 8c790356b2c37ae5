// The frame around the screens, and the way between them.
import { api, forgetToken, session, takeTokenFromAddress } from "./parts/api.js";
import { button, h, report } from "./parts/dom.js";
import { editScreen } from "./screens/edit.js";
import { markScreen } from "./screens/mark.js";
import { pagesScreen } from "./screens/pages.js";
import { queryScreen } from "./screens/query.js";
import { signInScreen } from "./screens/sign-in.js";
import { viewsScreen } from "./screens/views.js";

// Each gives { element, show(parameters) }, and is made once, so that work in it survives a visit
// to another.
const SCREENS = {
  pages: ["Pages", pagesScreen],
  mark: ["Mark", markScreen],
  query: ["Query", queryScreen],
  views: ["Views", viewsScreen],
  edit: ["Edit", editScreen],
};
const made = new Map();
const main = h("main");
const links = Object.entries(SCREENS).map(([name, [label]]) => h("a", { href: `#${name}` }, label));

function route() {
  document.querySelector(".toast")?.remove();
  const [wanted, parameters] = location.hash.slice(1).split("?");
  const name = Object.hasOwn(SCREENS, wanted) ? wanted : "pages";
  const [label, make] = SCREENS[name];
  if (!made.has(name)) {
    made.set(name, make());
    main.append(made.get(name).element);
  }
  for (const [other, screen] of made) screen.element.hidden = other !== name;
  for (const link of links) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  document.title = `${label} · ${session.database} · pagebase`;
  return made.get(name).show(Object.fromEntries(new URLSearchParams(parameters)));
}

async function signOut() {
  await api.delete("session");
  forgetToken();
  location.replace(location.pathname);
}

async function start() {
  takeTokenFromAddress();
  try {
    Object.assign(session, await api.get("session"));
  } catch (error) {
    if (error.status !== 401) throw error;
    document.body.append(await signInScreen());
    document.querySelector("input")?.focus();
    return;
  }
  document.body.append(
    h("header", { class: "top" },
      h("img", { src: "static/icon.svg", alt: "", width: 22, height: 22 }),
      h("strong", {}, "pagebase"),
      h("nav", { "aria-label": "Screens" }, links),
      h("span", { class: "muted" }, session.database),
      session.name && [
        h("span", { class: "badge" }, `${session.name}, ${session.role}`),
        button("Sign out", signOut, { class: "quiet" }),
      ]),
    main);
  addEventListener("hashchange", route);
  await route();
}

// So an action needs no handler of its own just to say that it failed.
addEventListener("unhandledrejection", (event) => {
  report(event.reason);
  if (event.reason.status || event.reason.name === "AbortError") event.preventDefault();
});
start();
