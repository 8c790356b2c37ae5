// The style sheets that the frame adds to a stored page's own.

// Many pages hide their body until a script has run.
export const ALWAYS = `
  html, body { visibility: visible !important; opacity: 1 !important; animation: none !important; }
  html { display: block !important; overflow-y: auto !important; scroll-behavior: auto !important; }
  * { cursor: crosshair !important; user-select: text !important; }
  *, ::before, ::after { animation-duration: 0s !important; animation-delay: 0s !important; transition: none !important; }
  ::before, ::after { pointer-events: none !important; }
  img { pointer-events: auto !important; }
  :where(frame-content) { display: block; }
  [data-pb-lazy] { opacity: 1 !important; visibility: inherit !important; filter: none !important; min-width: 24px; min-height: 24px; }
  [data-pb-cover] { display: none !important; }
  [data-pb-hover] { outline: 1px dashed #2457c5 !important; outline-offset: -1px !important; }
  [data-pb-colour] {
    box-shadow: inset 0 0 0 999px color-mix(in srgb, var(--pb-colour) 18%, transparent) !important;
    outline: 2px solid var(--pb-colour) !important; outline-offset: -1px !important;
  }
  [data-pb-chosen] { outline: 2px solid #1c2330 !important; outline-offset: -1px !important; }`;

// In a layer, so that any rule of the page's own wins.
export const PLAIN = `@layer {
  html { font: 14px/1.45 Arial, sans-serif; color: #1c2330; }
  body { margin: 16px 20px; }
  h1, h2, h3 { line-height: 1.2; }
  td, th { padding: 2px 8px; }
  img { max-width: 100%; max-height: 320px; object-fit: contain; color: #667085; font-size: 12px; }
  svg:not([width]) { max-width: 1.5em; max-height: 1.5em; }
  a[href] { color: #2457c5; }
  :is(nav, header, footer, [role=navigation]) li { display: inline-block; margin-right: 1em; }
  pre { overflow: auto; }
}`;

// What a site's style sheets would most likely have hidden or kept small.
export const GUESSED = `
  :is(.hidden, .hide, .d-none, .is-hidden):not([class*="-block"], [class*="-flex"], [class*=":"], :has(h1)),
  :is(.modal, [role=dialog], [role=alertdialog], .dropdown-menu, .sub-menu, .submenu):not(:has(h1)),
  .sr-only:not(h1), .visually-hidden:not(h1), .visuallyhidden:not(h1), .screen-reader-text:not(h1) { display: none; }
  svg { max-width: 120px !important; max-height: 32px !important; }
  [data-pb-menus] { display: block !important; position: relative !important; max-height: 110px !important; overflow: auto !important; contain: paint; }`;

export const DATA = `
  body { margin: 16px 20px; font: 13px/1.6 ui-monospace, Menlo, Consolas, monospace; color: #1c2330; }
  div { overflow-wrap: anywhere; }
  div div { padding-left: 14px; border-left: 1px solid #dde2ea; }
  [data-pb-tag]::before { content: attr(data-pb-tag); margin-right: 8px; color: #7a3fb0; }
  [data-pb-null]::after { content: "null"; color: #667085; }
  table { border-collapse: collapse; font-family: Arial, sans-serif; }
  td, th { padding: 4px 10px; border: 1px solid #dde2ea; text-align: left; vertical-align: top; }
  th { position: sticky; top: 0; background: #f5f7fa; }`;

export const PDF = `
  html { background: #e4e8ef; font: 15px/1.5 Georgia, serif; }
  section { max-width: 640px; margin: 16px auto; padding: 32px 48px; background: #fff; box-shadow: 0 1px 4px #1c233040; }`;
