// A modal form.
import { button, h } from "./dom.js";

/** Stays open, showing the error, if `submit(form.elements)` fails. */
export function dialog(title, content, action, submit) {
  const problem = h("p", { class: "notice bad", role: "alert", hidden: true });
  const confirm = h("button", { class: "primary" }, action);

  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit(event.target.elements);
      element.close();
    } catch (error) {
      Object.assign(problem, { textContent: error.message, hidden: false });
    }
    confirm.disabled = false;
  }

  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() },
    h("form", { onsubmit },
      h("h2", {}, title),
      content,
      problem,
      h("div", { class: "actions" }, button("Cancel", () => element.close()), confirm)));
  document.body.append(element);
  element.showModal();
}
