"""Random queries in which the iterations of a loop share many items."""

from tests.query.engines.columns.grammar import _forms

WORDS = {
    "wide": [
        "preceding-sibling",
        "following-sibling",
        "preceding",
        "following",
        "ancestor",
        "ancestor-or-self",
        "preceding-sibling",
        "following-sibling",
        "descendant",
    ],
    "shared": _forms("""
        $x/%wide::* ¦ $x/%wide::* ¦ $x/%wide::%kind ¦ $x/%wide::*[%cut] ¦ $x/%wide::*[%cut][%cut]
        $x/%wide::node()[%cut] ¦ $x/../* ¦ $x/../*[%cut] ¦ $x/..//* ¦ $x/ancestor::*[%cut]/*
        root($x)//*[%cut] ¦ $all ¦ $all[%cut] ¦ $all[%cut] ¦ (%shared)[%cut] ¦ (%shared)[%cut]
        subsequence($all, 1, $i - 1) ¦ subsequence(%shared, $i mod 4) ¦ tail(%shared) ¦ $near
        %shared/%onward ¦ %shared/%onward ¦ (%shared ! %onward) ¦ $near[%cut]
        reverse(%shared) ¦ ($x//*/%onward)[%cut] ¦ $x/descendant::*/%onward
    """),
    "onward": _forms(
        "* ¦ *[1] ¦ .. ¦ . ¦ node()[last()] ¦ descendant::* ¦ following-sibling::*[1]"
    ),
    "cut": _forms("""
        1 ¦ 2 ¦ last() ¦ last() - 1 ¦ $i ¦ $i - 1 ¦ $i mod 3 ¦ position() %general $i mod 5
        position() %value %small ¦ $i idiv 2 > position() ¦ position() = 2 to $i ¦ $i div 2e0
        position() > 1 and position() < last() ¦ position() <= number($x/@n) ¦ $x/@n ¦ * ¦ @n
        @class = $x/@class ¦ @n = $x/../*/@n ¦ name() eq name($x) ¦ @n = $i ¦ */@n = $x/@n
        . << $x ¦ $x << . ¦ . >> $x/.. ¦ .. is $x/.. ¦ preceding-sibling::*[1] is $x ¦ @n < $x/@n
    """),
    "reading": _forms(
        "@n ¦ @n ¦ @price ¦ @n/xs:integer(.) ¦ count(*) ¦ @n/number() ¦ @n/number(..)"
    ),
    "values": _forms("""
        %shared/%reading ¦ %shared/%reading ¦ (%shared ! %reading) ¦ (%values)[position() lt $i]
        data(%shared/@n) ¦ subsequence($numbered, $i - 3, 4) ¦ $numbered ¦ $numbered[. = $i]
    """),
    "use": _forms("""
        count(%shared) ¦ count(%shared) ¦ exists(%shared) ¦ not(%shared) ¦ (%shared)[%cut]/name()
        head(%shared)/name() ¦ %shared/@n/string() ¦ count(%values) ¦ sum(%values) ¦ min(%values)
        max(%values) ¦ avg(%values) ¦ $x/%reading %general %values ¦ %values %general $x/%reading
        %values = $x/%reading ¦ $x/@class %general %shared/@class ¦ %shared = $x ¦ %values = %values
        index-of(%values, $i mod 4) ¦ index-of(%shared/name(), name($x))[%small]
        count(index-of($all/name(), name($x))) ¦ string-join(%shared/name()) ¦ (%values)[$i - 1]
        count(($x, $x/*)/%wide::*) ¦ count($x/*/%wide::*[%small]) ¦ count($x[%wide::*/*])
    """),
}

_LOOP = "$numbered := $all/%reading for $x at $i in $all"
FORMS = (
    f"(let $all := %pages//%name, {_LOOP} let $near := $x/%wide::* return [%use])",
    f"(for $page in %pages let $all := $page//*, {_LOOP} let $near := $x/.. return [%use, %use])",
)
