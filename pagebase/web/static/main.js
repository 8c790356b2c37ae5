// The frame around the screens, and the way between them.
import { api, isOffline, token } from "./core/api.js";
import { Fragment, h, render, useEffect, useRef } from "./core/preact.js";
import { IsShown, useRequest } from "./core/requests.js";
import { route } from "./core/route.js";
import { finishSigningOut, session, signOut, takeTokenFromAddress } from "./core/session.js";
import { useStore } from "./core/store.js";
import { Toast } from "./core/toast.js";
import { Button, Pending } from "./parts/controls.js";
import { EditScreen } from "./screens/edit/screen.js";
import { MarkScreen } from "./screens/mark/screen.js";
import { PagesScreen } from "./screens/pages/screen.js";
import { QueryScreen } from "./screens/query.js";
import { SignInScreen } from "./screens/sign-in.js";
import { ViewsScreen } from "./screens/views/screen.js";

/** @type {{ name: string, label: string, Screen: (props: ScreenProps) => Children }[]} */
const SCREENS = [
  { name: "pages", label: "Pages", Screen: PagesScreen },
  { name: "mark", label: "Mark", Screen: MarkScreen },
  { name: "query", label: "Query", Screen: QueryScreen },
  { name: "views", label: "Views", Screen: ViewsScreen },
  { name: "edit", label: "Edit", Screen: EditScreen },
];

function App() {
  const given = useStore(token);
  const known = useRequest(given && ((signal) => api.get("session", { signal })), [given]);
  if (known.data) Object.assign(session, known.data);
  return h(
    Fragment,
    {},
    useStore(isOffline) && h(Offline, {}),
    !given ? h(SignInScreen, {}) : known.data ? h(Workbench, { key: given }) : h(Pending, { of: known }),
    h(Toast, {}),
  );
}

function Offline() {
  // Any answer takes this notice away.
  useRequest((signal) => api.get("session/ways", { signal }), []);
  return h(
    "div",
    { class: "notice warn offline", role: "status" },
    "No connection to the server. Trying again…",
  );
}

function Workbench() {
  const { screen, parameters } = useStore(route);
  const shown = SCREENS.find((it) => it.name === screen) ?? SCREENS[0];
  // A screen that was visited stays, hidden, so that work in it survives a visit to another.
  const visited = useRef(/** @type {Map<string, ScreenProps["parameters"]>} */ (new Map())).current;
  visited.set(shown.name, parameters);
  useEffect(() => {
    document.title = `${shown.label} · ${session.database} · pagebase`;
    return () => {
      document.title = "pagebase";
    };
  }, [shown]);

  const links = SCREENS.map(({ name, label }) =>
    h("a", { href: `#${name}`, "aria-current": name === shown.name ? "page" : undefined }, label),
  );
  const screens = SCREENS.map(({ name, Screen }) => {
    const own = visited.get(name);
    return (
      own &&
      h(
        "div",
        { class: "screen", hidden: name !== shown.name },
        h(IsShown.Provider, { value: name === shown.name }, h(Screen, { parameters: own })),
      )
    );
  });
  return h(
    Fragment,
    {},
    h(
      "header",
      { class: "top" },
      h("img", { src: "static/icon.svg", alt: "", width: 22, height: 22 }),
      h("strong", {}, "pagebase"),
      h("nav", { "aria-label": "Screens" }, links),
      h("span", { class: "muted clip" }, session.database),
      session.name && h("span", { class: "badge" }, `${session.name}, ${session.role}`),
      session.name && h(Button, { class: "quiet", onClick: signOut }, "Sign out"),
    ),
    h("main", {}, screens),
  );
}

takeTokenFromAddress();
finishSigningOut();
render(h(App, {}), document.body.appendChild(document.createElement("div")));
