// What shows without a valid token.
import { api, keepToken } from "../parts/api.js";
import { field, h } from "../parts/dom.js";

export async function signInScreen() {
  const { has_accounts: hasAccounts } = await api.get("session/ways");
  const name = h("input", { autocomplete: "username", required: true });
  const password = h("input", { type: "password", autocomplete: "current-password", required: true });
  const problem = h("p", { class: "notice bad", role: "alert", hidden: true });

  async function onsubmit(event) {
    event.preventDefault();
    try {
      keepToken((await api.post("session", { name: name.value, password: password.value })).token);
      location.reload();
    } catch (error) {
      Object.assign(problem, { textContent: error.message, hidden: false });
      password.select();
    }
  }

  return h("main", { class: "sign-in" },
    h("form", { onsubmit },
      h("h1", { class: "row" }, h("img", { src: "static/icon.svg", alt: "", width: 28 }), "pagebase"),
      hasAccounts
        ? [field("Name", name), field("Password", password), problem, h("button", { class: "primary" }, "Sign in")]
        : h("p", {}, "Open the address that ", h("code", {}, "pagebase serve"),
          " printed. It carries a token, which is new each time the server starts.")));
}
