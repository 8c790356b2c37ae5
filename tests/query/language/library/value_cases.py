"""What pb:number and pb:date must give on every engine.

A case is a text, or a text and the second argument. For a node, it is a text and its language.
"""

from datetime import timedelta
from html import escape

REFUSED = "refused"


def _cases(table):
    """Each line is a value, a colon and its cases. A locale follows its text after @."""
    lines = (line.strip().split(": ", 1) for line in table.strip().splitlines())
    return {
        tuple(case.split(" @")) if " @" in case else case: value
        for value, cases in lines
        for case in cases.split(" | ")
    }


NUMBERS = _cases("""
    -3215: -kr 3.215,00 | kr -3.215,00 | kr. -3.215,00 | - kr 3.215,00 | −3 215,00 kr | -Rs. 3,215
    -3215: 3.215,00- € | 3.215,00 €- | 3.215,00-€ | 3,215.00- | (3.215,00 €) | (USD 3,215) | 3215−
    -3215: € - 3.215,00 | Saldo: -CHF 3'215 | -R 3 215 | EUR-3.215,00 | -Rp3.215 | -R$ 3.215,00
    -3215: (3,215.00) € | minus 3215 | -zł 3215 | —3215 | -NZD $3,215
    -1200000: ($1.2M) | -1,2 Mio. € | -$1.2m
    2450: 2.450,- | 2.450,- € | € 2.450,-- | CHF 2'450.– | 2 450:- | Rs. 2,450/- | ¥2,450- | Rs.2450
    2450: Rp 2.450 | Rp. 2,450 | 2.450 Ft | 2,450원
    2450: 2.450 € | €2,450 | 2.450₫ | R$ 2.450 | 2.450 TL
    2450: 2,450円 | kr 2.450 | 2450[1] | 2450 (2964.5 inc VAT) | ၂၄၅၀ | $.2,450
    47.5: 47€ 50 | 47€50 | 47 € 50 | $47. 50 | $47 50 | $47⁵⁰ | 47⁵⁰ € | 47 ,50 € | 47,€50
    47.5: 47,50 € 47.50 | $47.50 $47.50 | 47€50 TTC | 47,50 € | € 47,5
    0.75: $.75 | $..75 | .75
    3000: 3 k€ | 3k€ | 3 K€ | 3 T€ | 3 TEUR | TEUR 3 | 3 tkr | 3 kEUR | 3 Tsd. € | 3 тыс. руб. | 3k+
    3000: 3 mil @es | R$ 3 mil | 3 bin TL | Rp 3rb
    3000: 3 tys. zł | 3 mila € | 3 B @tr | 3千円 | $3k/month
    3000: 3 mii @ro | 3 thousand | 3 E Ft | 3 พันบาท | 3천원 | 3 k
    2300000: 2,3 M€ | 2,3 Mio. | 2,3 MSEK | 2,3 Mkr | $2.3MM | 2,3 milhões | 23 lakh | 2,3 M @fr
    2300000: 2,3 mil. Kč | 230万円 | Rp 2,3 jt | 2.3 MILLION | 2,3 miljoen | 23 hundred thousand
    2300000: 2.3-million | 2.3 USD million | 2,3 millions d'euros | ₹0.23 Cr | 2,3 triệu
    2300000000: 2,3 Md€ | 2,3 Mds € | 2,3 Mrd. Euro | 2,3 mld | 2,3 mil millones @es | 2.3 billion
    2300000000: 2,3 miliardi | 2.3B | CHF 2.3 billion | 2,3 M @id | 2,3 G$ | 230千万 | 2,3 млрд
    2300000000000: 2,3 Billionen | 2,3 billion @fr | $2.3T | 2.3tn | 2.3兆円 | 2.3万亿
    1299000000: $1.299bn | £1.299bn | €1.299bn | $1,299 million
    5: 5 min | $5 min. order | 5 mi | 5 km | 5 mm | 5 L
    5: 5 t | 5 g | $5 T-shirt | 5-star | 5 m² | 5 м
    5: 5 BTL | 5 BALL | $5 - Million Dollar Baby | 5 Bio-Eier | Size-M 5 | 5 € m² | $5 m² | T$ 5
    refused: 3 mil | 2,3 M | 5m views | 1.2T | 2 dozen | 5 (in millions) | Mio. € 5 | 5 millionach
    refused: $5 bill | Rp 5 M | 1200- | 12,50 - | TOP-10 | ▼ 1.2% | ▲1,200円 | -ca. 5 | 450² | 24⁹⁵
    refused: 1,200.00 CR | $2 bil | 5 Mr | 2MM | 2 grand | 2 milliers | 2 quadrillion | -د.إ 5
    2000: 2 keuros | 2 KCHF
    refused: ²450 | $3.45⁹ | 20 15 | 20 15 € | 5€ 10€ | 47€ 50% | 1,799 € | $3.459 | 1.859 €/l
    refused: 1.299 Mrd. € | KWD 1.250 | $10 - $20 | $19.99 20
""")
NUMBER_NODES = _cases("""
    1299: 1.299 @de | 1,299 @en-US | 1.299 € @en | $1,299 @de | Rp 1.299 @en | $ 1.299 @es-CL
    1.299: 1.299 @en | 1,299 €/l @de | $1.299 @en | KWD 1.299 @en
    12.5: 12.5 @de | 12,5 @en | 12.50 kg @fr | 12.5 kg @x-unknown
    5000000: 5 mil. @cs | 5 M @es
    5000: 5 mil @pt-BR
""")
DATES = _cases("""
    2017-06-14: 14/06/2560 @th | 14 มิถุนายน 2560
    2017-06-14: 14 มิ.ย. 60 | 14 มิถุนายน พ.ศ. 2560 | 14/06/2017 @th
    2017-06-14: 2560-06-14 @th-TH | 平成29年6月14日
    2017-06-14: H29.6.14 @ja | 民國106年6月14日 | ۱۳۹۶/۰۳/۲۴ @fa
    2017-06-14: 14 Jun 17 | 14 Jun 17 19.00 | 14 Jun 17 at 19:00 | 14 June 2017 19.00 | 14-Jun-17 ok
    2017-06-14: 14 June 2017, 1900 hrs | 14. lipnja 2017. | 14 Ιουνίου 2017 | 14 HAZİRAN 2017
    2017-06-14: 14 June 2017[3] | PublishedJune 14, 2017 | ngày 14 tháng 6 năm 2017
    2025-03-20: 1403/12/30 @fa
    2019-05-01: 令和元年5月1日
    2024-11-05: 5 listopada 2024 | 5. listopadu 2024 | 5. listopada 2024 @pl
    2024-10-05: 5. listopada 2024.
    1492-10-12: 12 October 1492 | 1492-10-12 @en
    9999-12-31: 9999-12-31
    refused: 12 March 19.00 | 12 March 19h00 | 12 March 19 Uhr | 12 March 10 am | 12 March 10pm
    refused: 12 March 1900 hrs | 12 March 0930
    refused: 12 March 19 comments | 12 March 19-21 | 12 mars 19 h
    refused: 12 March - 19.00 | 12.03.19.00 | v1.2.24 | 12 March 19:00 | 12. März 19.30 Uhr
    refused: 12 March 19,00 | 12 March 2000-2200 | 12 March 2030 CET | 10.30.15
    refused: 12 March 19 - 21 March 19
    refused: 14/06/2560 | 2560-06-14 | 14/06/2560 @dd/mm/yyyy | 1403/05/12 | 1445/03/12 @ar
    refused: 12/03/1445 هـ | 2081-01-15 @ne | 14/06/5784 | 1402/12/30 @fa | H29.6.14 | 2 days ago
""")
# A whole number is a count of days from the fetch.
DATE_NODES = _cases("""
    -2: 2 days ago @en | Posted 2 days ago by Ann @de
    -2: vor 2 Tagen @en | 48 hours ago @en | 2d ago @en
    -2: vorgestern @de | 发布于2天前 @zh
    -2: 5 comments · 2 days ago @en | the day before yesterday @en
    -1: Yesterday at 10:30 @en | a day ago @en | il y a un jour @fr | hace un día @es | 昨天 @zh
    -21: 3 weeks ago @en
    0: today @en | just now @en
    3: in 3 days @en
    2025-04-03: 03/04/25 @de | 03/04/2025 @en-GB | 04/03/2025 @en-US | 03/04/2568 @th
    2024-12-25: 12/25/2024 @de | 25 December 2024 (2 days ago) @en
    refused: 2-3 days ago @en | 30+ days ago @en | 1 year 2 months ago @en | 1.5 days ago @en
    refused: over 2 years ago @en | 03/04/2025 @en | कल @hi
    nothing: unknown @en | Boston, MA @en | last week @en
""")


def outcomes(ask, function, cases, engines):
    pairs = [(case, "") if isinstance(case, str) else case for case in cases]
    found = ask(
        f"""for $text at $place in $texts
        return try {{ string(pb:{function}($text, $locales[$place][.])) }}
        catch pb:ambiguous | pb:invalid {{ '{REFUSED}' }}""",
        engines,
        texts=[text for text, _ in pairs],
        locales=[locale for _, locale in pairs],
    )
    return dict(zip(cases, found, strict=True))


def wrong_nodes(page, function, cases, engines):
    """Columns has no try, so a refusal is only asked of the first engine."""
    ask = page(
        "".join(
            f'<div lang="{language}"><p class="{value}">{escape(text)}</p></div>'
            for (text, language), value in cases.items()
        )
    )
    ask(f"//p[@class != '{REFUSED}'] ! string(pb:{function}(.))", engines)
    found = ask(
        f"//p ! (try {{ string((pb:{function}(.), 'nothing')[1]) }}"
        f" catch pb:ambiguous | pb:invalid {{ '{REFUSED}' }})",
        engines[:1],
    )
    (fetched,) = ask("pb:fetched(collection())", engines[:1])

    def expected(value):
        is_count = function == "date" and value.lstrip("-").isdigit()
        return str(fetched.date() + timedelta(int(value))) if is_count else value

    pairs = zip(cases.items(), found, strict=True)
    return {case: got for (case, value), got in pairs if got != expected(value)}
