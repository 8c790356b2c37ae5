"""The one mapping between JSON and trees.

A member is an element named by its key, and an array repeats that element. Text that looks like a
number, `true` or `false` is one. Attributes stand only where the tree alone would be misread:

    kind="string"     a string that looks like a number or a boolean
    kind="null"       null
    kind="object"     an empty object
    kind="array"      an array that has no key; its children are `item`
    kind="lines"      the root of JSON Lines; its children are `item`
    array="true"      the only item of a member's array
    repeated="true"   a member with the same key as the one before it
    exact='"a\\u0000"' a string with characters that XML forbids, as JSON

A member whose array is empty has no element, and leaves `<?empty-array NAME?>` in its place.
"""
