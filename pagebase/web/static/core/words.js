// Numbers, times, addresses and colours as people read them.

/** @param {number} count */
export const number = (count) => count.toLocaleString("en");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} share */
export const percent = (share) => `${Math.floor(share * 100 + 1e-9)}%`;

/** @param {string} iso */
export const time = (iso) =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** With escaped letters and spaces spelt out, but nothing invisible. @param {string} url */
export const readableUrl = (url) =>
  url.replace(/(%20|%[89a-f][0-9a-f])+/gi, (escaped) => {
    try {
      return decodeURI(escaped).replace(/\p{C}/gu, encodeURI);
    } catch {
      return escaped;
    }
  });

/** @param {string} url */
export const shortUrl = (url) => readableUrl(url).replace(/^(https?|file|upload):\/\/(www\.)?/, "");

/** @param {string} url */
export const lastStep = (url) => shortUrl(url).split("/").findLast(Boolean) ?? url;

/** @param {string} text @param {number} length */
export const cut = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);

const COLOURS = ["#2457c5", "#c2570c", "#17855a", "#a23bb8", "#0b7f99", "#c22f64", "#7d6b00", "#55607a"];

/** The colour that stands for the field or column in this place. @param {number} index */
export const colourAt = (index) => COLOURS[index % COLOURS.length];
