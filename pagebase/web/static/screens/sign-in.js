// What shows without a valid token.
import { api, keepToken } from "../core/api.js";
import { h, useEffect } from "../core/preact.js";
import { useRequest } from "../core/requests.js";
import { Field, Form, FormError, SubmitButton } from "../parts/form.js";

export function SignInScreen() {
  const ways = useRequest((signal) => api.get("session/ways", { signal }), []);
  useEffect(() => document.querySelector("input")?.focus(), []);

  /** @param {FormData} values */
  const onSubmit = async (values) => keepToken((await api.post("session", Object.fromEntries(values))).token);

  return h(
    "main",
    { class: "sign-in" },
    h(
      Form,
      { onSubmit },
      h("h1", { class: "row" }, h("img", { src: "static/icon.svg", alt: "", width: 28 }), "pagebase"),
      ways.data?.has_accounts === false
        ? h(
            "p",
            {},
            "Open the address that ",
            h("code", {}, "pagebase serve"),
            " printed. It carries a token, which is new each time the server starts.",
          )
        : [
            h(Field, { label: "Name", name: "name", autocomplete: "username", required: true }),
            h(Field, {
              label: "Password",
              name: "password",
              type: "password",
              autocomplete: "current-password",
              required: true,
            }),
            h(FormError, {}),
            h(SubmitButton, {}, "Sign in"),
          ],
    ),
  );
}
