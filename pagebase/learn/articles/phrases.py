"""Wording by which publishers mark what is not the article."""

import re

from pagebase.learn.articles.weights import Length

_NOTICE_START = re.compile(
    r"""
    \W*(?:
        (?:advertisement|sponsored(?:\ content)?|anzeige|publicidade?|广告|廣告|広告
            |publicité|pubblicità|werbung|advertentie|reklama?|реклама|iklan
            |(?:story|article)\ continues\ (?:below|after).*|scroll\ to\ continue.*
            |(?:advertisement\W+)?continue\ reading(?:\ below|\ the\ main\ story)?
            |loading|share(?:\ this(?:\ \w+)?)?|print(?:\ this\ \w+)?)\W*$
        | (?:copyright\ ?©?|©)\ ?[0-9]{4}
        | (?:subscribe|register|sign\ (?:in|up)|log\ ?in)\b.{0,40}\bto\ (?:continue|keep)\ reading
        | to\ (?:continue|keep)\ reading(?:\W*$|,|\ (?:this|the|please|subscribe|sign|log)\b)
        | already\ a\ (?:subscriber|member)\?
        | this\ (?:article|story|content|post)\ is\ (?:\w+\ ){0,2}(?:for|to)\ (?:\w+\ )?subscribers
        | by\ (?:signing\ up|subscribing)\b | like(?:\ this:|\ loading\W*)$
        | (?:follow\ (?:\S+\ ){1,4}|like\ (?:us\ |(?-i:[A-Z]\S*\ ){1,4}))
            on\ (?:twitter|facebook|instagram|x|google\ news)\b(?!,\ (?-i:[a-z]))
        | (?:please\ |you\ need\ to\ )?(?:enable|activate|turn\ on)\ javascript\b
        | (?:your|this)\ browser\ does\ not\ support\b | this\ site\ uses\ (?:akismet|cookies)\b
        | (?:click|tap)\ here\ to\ (?:subscribe|sign\ up|get\ the|download\ the\ app|join|follow)\b
        | (?:免责|特别|版权|免責|版權)[声聲]明\W | 声明[:：] | [上下]一[篇页条章]\W | 分享到
        | (?:[责責]任[编編][辑輯]|责编|[编編][辑輯]|校对|审核)\ ?[:：/|｜].{0,30}$
    )
    | (?:[^.]{0,60}[?!]\ )?(?:sign\ up|subscribe)
        (?:\W*\ (?:for|to|now|here|today|and|below|free)\b|[:!,]).{0,80}\bnewsletters?\b
    | .{0,12}(?:扫描|扫码|长按|扫一扫).{0,12}(?:二维码|关注|下载|分享|手机)
    """,
    re.IGNORECASE | re.VERBOSE,
)
# For text in lower case, which is searched faster.
_NOTICE_WITHIN = re.compile(
    r"""
    all\ rights\ reserved\W*$ | may\ not\ be\ published,\ broadcast
    | \b(?:get|receive|want|deliver\w*|sent|straight|direct\w*|right|sign\ up|subscribe|join
        |news\w*|stories|latest|daily|weekly)\b.{0,150}\b(?:to|in|into)\ your\ inbox
    | \ your\ inbox\W*$ | contains?\ affiliate\ links | are\ affiliate\ links
    | 转载[请請]注明 | 轉載[请請]注明 | 未经.{0,20}(?:不得|禁止|严禁)转载 | 版[权權]所有\W*$
    | 仅提供信息存储
    """,
    re.VERBOSE,
)
_CLOSING = re.compile(
    r"""
    \W*(?:
        (?:related|recommended|similar|popular|latest|recent|more|trending)
            \ (?:articles?|posts?|stories|news|content|reads|videos)
        | related | you\ (?:may|might)\ (?:also\ )?(?:like|enjoy) | recommended\ for\ you
        | read\ next | up\ next | most\ (?:read|popular) | more\ from\ .{1,30}
        | about\ the\ authors? | author\ bio | comments | more\ on\ this\ (?:story|topic)
        | (?:相[关關]|推[荐薦]|延伸|[热熱][门門点點]|精彩|最新|更多)
            (?:[阅閱][读讀]|新[闻聞]|文章|推[荐薦]|[链連][接結]|内容|[报報][道導]|资讯|视频)
        | 猜你喜[欢歡] | 为[你您]推荐 | 関連記事
        | (?:[责責]任[编編][辑輯]|责编)\ ?[:：].{0,30}
    )\W*[0-9]*\W*
    """,
    re.IGNORECASE | re.VERBOSE,
)
_POINTER = re.compile(
    r"""
    \W*(?:
        (?:read|see|watch)\ (?:also|more|next) | also\ (?:read|see|watch) | read | more
        | related(?:\ \w+)? | recommended(?:\ \w+)? | don.t\ miss | you\ (?:may|might)\ also\ like
        | (?:à\ )?(?:lire|voir)\ (?:aussi|également) | lesen\ sie\ auch | mehr\ zum\ thema
        | auch\ interessant | (?:lea|lee|leia|veja|ver)\ (?:también|também|mais|más)
        | te\ puede\ interesar | leggi\ anche | lees\ ook | (?:czytaj|zobacz)\ (?:też|także)
        | baca\ juga | читайте\ (?:также|також) | tags | filed\ under
    )(?:\ ?[:|>»–—]|\ -\ )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SIGN_OFF = re.compile(
    r"""
    ^\W*(?:follow|contact|reach|e-?mail|write\ to)\b.{0,80}(?:@\w|\bon\ (?:twitter|facebook)\b)
    | \b(?:can|may)\ be\ (?:reached|contacted)\ .{0,40}(?:@\w|\bon\ twitter\b|[0-9]{3}-[0-9]{4})
    | [.,;]\ (?:you\ can\ )?(?:follow|contact|reach|e-?mail)\ (?:him|her|them|me|us)\ (?:at|on|@)
    | ^\W*(?-i:(?:[A-Z][\w'’.-]*\ ){2,3})is\ (?:an?|the)\ (?:[\w-]+\ ){0,3}
        (?:writer|reporter|editor|correspondent|columnist|journalist)\ (?:for|at|with|based|who)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ERROR = re.compile(
    r"""
    \W*(?:(?:error|oops|sorry|http|[45][01][0-9])\W*)*(?:
        error | [45]0[0-4] | (?:(?:page|file|article)\ )?not\ found | forbidden | access\ denied
        | (?:that|this|the)\ page\ (?:can.?t|cannot|could\ not)\ be\ found
        | internal\ server\ error | bad\ gateway | service\ (?:temporarily\ )?unavailable
        | too\ many\ requests | just\ a\ moment | attention\ required | are\ you\ a\ robot
        | seite\ nicht\ gefunden | page\ (?:introuvable|non\ trouvée) | pagina\ non\ trovata
        | página\ (?:no|não)\ encontrada | страница\ не\ найдена | 页面不存在
        | ページが見つかりません
    )(?:\W+(?:error|[45]0[0-4]))*\W*
    """,
    re.IGNORECASE | re.VERBOSE,
)
_APOLOGY = re.compile(
    r"\b(?:sorry|not (?:be )?found|looking for|permission to|try again|went wrong)\b", re.IGNORECASE
)
_DISCUSSION = re.compile(
    r"""
    \W*(?:
        leave\ a\ (?:reply|comment).{0,15} | (?:[0-9]+|readers?'?|user)\ comments
        | comments\ ?\([0-9]+ | [0-9]+\ (?:comments|responses|replies|thoughts)\ (?:to|on)\ [“"].*
        | (?:[网網]友|[读讀]者|全部|[发發]表|我要|[热熱][门門]|最新|精彩)
            (?:[评評][论論]|留言|跟[帖贴])
    )\W*[0-9]*\W*
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_notice(text: str) -> bool:
    if len(text) > Length.NOTICE:
        return False
    return bool(_NOTICE_START.match(text) or _NOTICE_WITHIN.search(text.lower()))


def points_elsewhere(text: str) -> bool:
    return len(text) <= Length.NOTICE and bool(_POINTER.match(text))


def signs_off(text: str) -> bool:
    return len(text) <= Length.CAPTION and bool(_SIGN_OFF.search(text))


def names_an_error(title: str) -> bool:
    return len(title) <= Length.NAME and bool(_ERROR.fullmatch(title))


def apologises(text: str) -> bool:
    return bool(_APOLOGY.search(text))


def opens_discussion(text: str) -> bool:
    return len(text) <= Length.NOTICE and bool(_DISCUSSION.fullmatch(text))


def is_closing(text: str) -> bool:
    return len(text) <= Length.NOTICE and bool(_CLOSING.fullmatch(text))
