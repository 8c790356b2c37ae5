#!/bin/sh
# Copies the workbench's libraries from node_modules, at the versions that package.json pins.
set -eu
from=node_modules
to=pagebase/web/static/vendor

# A browser cannot resolve the bare name "preact" without an inline import map, which our policy forbids.
as_module() { sed -e 's|from"preact"|from"./preact.js"|' -e '/^\/\/# sourceMappingURL/d' "$1"; }
as_module $from/preact/dist/preact.mjs >$to/preact.js
as_module $from/preact/hooks/dist/hooks.mjs >$to/preact-hooks.js
echo 'export * from "preact";' >$to/preact.d.ts
echo 'export * from "preact/hooks";' >$to/preact-hooks.d.ts
cp $from/preact/LICENSE $to/preact.LICENSE
cp $from/codemirror/addon/hint/show-hint.js $to/codemirror-hint.js
