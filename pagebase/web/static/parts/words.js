// Numbers, times, addresses and colours as people read them.

export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.floor(share * 100 + 1e-9)}%`;

export const time = (iso) =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const shortUrl = (url) => url.replace(/^(https?|file|upload):\/\/(www\.)?/, "");

export const cut = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);

const COLOURS = ["#2457c5", "#c2570c", "#17855a", "#a23bb8", "#0b7f99", "#c22f64", "#7d6b00", "#55607a"];

/** The colour that stands for the field or column in this place. */
export const colourAt = (index) => COLOURS[index % COLOURS.length];
