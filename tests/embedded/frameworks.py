"""Writes data as Next.js, Nuxt and Astro do."""

import json


def element(kind, key=None, **props):
    return ["$", kind, key, props]


def row(id, value):
    return f"{id}:{json.dumps(value, ensure_ascii=False, separators=(',', ':'))}\n"


def text_row(id, text):
    return f"{id}:T{len(text.encode()):x},{text}"


def flight(stream, size=50):
    pieces = (json.dumps([1, stream[at : at + size]]) for at in range(0, len(stream), size))
    pushes = (f"self.__next_f.push({piece})".replace("<", "\\u003c") for piece in pieces)
    scripts = ["(self.__next_f=self.__next_f||[]).push([0])", *pushes]
    return "".join(f"<script>{script}</script>" for script in scripts)


def nuxt_script(table):
    return f'<script type="application/json" id="__NUXT_DATA__">{json.dumps(table)}</script>'


def nuxt(data):
    table = [["ShallowReactive", 1]]

    def place(value):
        table.append(value)
        at = len(table) - 1
        if isinstance(value, dict):
            table[at] = {key: place(it) for key, it in value.items()}
        elif isinstance(value, list):
            table[at] = [place(it) for it in value]
        return at

    place(data)
    return nuxt_script(table)


def astro(value):
    if isinstance(value, dict):
        return [0, {key: astro(it) for key, it in value.items()}]
    return [1, list(map(astro, value))] if isinstance(value, list) else [0, value]
