"""Words whose meaning matters to a match, in the spelling that `spelling.words` gives them."""

from pagebase.views.match.linkage.given_names import GIVEN_NAMES


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _choices(text: str) -> dict[str, str]:
    """`a=b` are two words for one choice."""
    return {word: names for names in text.split() for word in names.split("=")}


CHOICES = (
    _choices(
        """black=blk=schwarz=noir=negro=黑 white=wht=weiss=blanc=blanco=白 red=rot=rouge=rojo=红
        blue=navy=blau=bleu=azul=蓝 green=grun=vert=verde=绿 yellow=gelb=jaune=黄 orange=橙
        pink=rose=rosa=粉 purple=violet=lila=紫 brown=braun=棕 beige gold=金
        grey=silver=graphite=grau=silber=gris=灰=银"""
    ),
    _choices("xxs xs s=small m=medium l=large xl xxl xxxl"),
    _choices("men=mens=man=male=男 women=womens=woman=female=ladies=女 boys girls kids"),
    _choices("north=northern=北 south=southern=南 east=eastern=东 west=western=西 central"),
    _choices("jr=junior sr=senior"),
    _choices("left=左 right=右"),
    _choices("upper lower"),
    _choices("front rear"),
    _choices("aa aaa"),
    _choices("whole skimmed=skim"),
    _choices("wired wireless"),
    _choices("hardcover=hardback paperback"),
    _choices(
        """australia austria iceland ireland niger nigeria gambia zambia iran iraq india indiana
        slovakia slovenia dominica dominican guinea guiana guyana mali malawi paraguay uruguay"""
    ),
    _choices(GIVEN_NAMES),
)
"""Of each, a thing has one: two rows that choose differently are two things."""

CHOICE_OF = {word: (kind, it) for kind, own in enumerate(CHOICES) for word, it in own.items()}
GIVEN = frozenset(CHOICES[-1])


def is_one_choice(one: str, other: str) -> bool:
    return one in CHOICE_OF and CHOICE_OF[one] == CHOICE_OF.get(other)


EDITIONS = _words(
    """pro max ultra plus mini lite air slim fe se xl xs xr ti super oled edge neo zero diet decaf
    decaffeinated refurbished cherry vanilla"""
)
"""After a name they make another product of it."""

ACCESSORIES = _words("case cover battery charger filter protector strap refill sleeve 壳 膜")

PLACE_PREFIXES = _words(
    """north south east west northern southern eastern western central new equatorial democratic
    american british french dutch papua"""
)
"""Before a name they make another place of it."""

KINDS = _words(
    """tea coffee drink beer wine sauce cereal headphones earbuds headset speaker soundbar camera
    phone smartphone tablet laptop notebook monitor printer router mouse keyboard console reader
    ereader watch smartwatch tracker vacuum cleaner kettle blender mixer machine maker shoe shoes
    sneakers trainers boots jacket backpack game book"""
)
"""After a product's name they only say what it is."""

DIVISIONS = _words(
    """aerospace automotive capital care chemical chemicals electric electronics energy enterprise
    finance financial healthcare insurance logistics mobility pharma realty securities usa"""
)
"""After a company's name they make another company of it."""

PACKS = _words("pack pk multipack")

ROUNDED_UNITS = _words("megapixel mp in inch cm mm oz lb ft")
"""Sites round or convert numbers in these."""

GENERAL = _words(
    """group holding holdings international intl global worldwide industries enterprises companies
    brands stores systems technologies technology com se spa ab bv pty llp lp kg kgaa a an for with
    in by de motor platforms communications laboratories labs wholesale incorporation sas sarl srl
    oy oyj asa as pte pvt bhd fc afc cf mr mrs ms dr prof sir republic kingdom federation islamic
    empire dynasty emirate sultanate principality duchy"""
)
GENERAL_BEFORE_REPUBLIC = _words("united peoples federal federative socialist bolivarian arab")
GENERAL_IN_CHINESE = "集团 控股 公司 股份 科技 技术 有限 责任 省 市".split()  # noqa: SIM905
"""One site adds them to a name and another does not."""
