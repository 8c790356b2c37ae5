// The options that a crawl and a schedule share, as the API takes them.
import { linesOf, textOf } from "./form.js";

/** @param {FormData} values */
export const crawlOptions = (values) => ({
  max_pages: Number(values.get("max_pages")),
  depth: values.get("depth") ? Number(values.get("depth")) : null,
  delay: Number(values.get("delay")),
  follow: linesOf(values, "follow"),
  keep: textOf(values, "keep") || null,
  allow_host: textOf(values, "allow_host")
    .split(/[\s,]+/)
    .filter(Boolean),
  new_only: values.has("new_only"),
});
