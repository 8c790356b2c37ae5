module namespace pb = "urn:pagebase:functions";

(: Written by `python -m scripts.cldr` from CLDR 49. Do not edit.
   Copyright © Unicode, Inc., under the licence in licence.txt. :)

(: Powers of ten, each with its languages. :)
declare %private variable $pb:scale-words := "
1 = ko = 십; 1 = zh = 十; 10 = en = kcr; 10 = th = หมื่นล้าน; 11 = bn = কো; 11 = hi = खरब; 11 = th =
แสนล้าน; 11 = ur = کھرب; 12 = af fr is sv = bn; 12 = af nl = biljoen; 12 = ar = ترليون; 12 = az et
lt = trln; 12 = az fil tr = trilyon; 12 = be = трыльён трыльёна трыльёнаў трыльёны; 12 = be bg kk ru
uk = трлн; 12 = bg = трилион трилиона; 12 = bn = লাকো; 12 = bs cs hr sk sl sr = bil; 12 = bs cs pl
sq sr = bilion; 12 = bs pl sr = biliona; 12 = ca = bilions bilió; 12 = ca es eu gl hu = B; 12 = cs =
bilionu bilionů; 12 = cs pl = biliony; 12 = da de = bio; 12 = da de fr nb no = billion; 12 = da nb
no = billioner; 12 = de = billionen; 12 = el = τρισ τρισεκατομμύρια τρισεκατομμύριο; 12 = en = lcr
trillion trillions trn; 12 = en fil fr he id ms ta th = T; 12 = en tr = tn; 12 = es = billones; 12 =
es gl = billón; 12 = et = triljon triljonit; 12 = eu = bilioi; 12 = fa = تریلیون هزارمیلیارد; 12 =
fi = bilj biljoona biljoonaa; 12 = fr = billions; 12 = gl = billóns; 12 = he = טריליון; 12 = hr =
bilijun bilijuna; 12 = hu = billió; 12 = hy = տրիլիոն տրլն; 12 = id = triliun; 12 = is = billjón
billjónir; 12 = it nl pl sq = bln; 12 = ja zh = 兆; 12 = ka = ტრილიონი ტრლ; 12 = kk ru = триллион; 12
= ko = 조; 12 = lt = trilijonai trilijonas trilijono trilijonų; 12 = lv = trilj triljoni triljons
triljonu; 12 = mk = билиони; 12 = mk sr = бил билион; 12 = ms ro = trilion; 12 = nb no = bill; 12 =
pl = bilionów; 12 = pt = bi bilião biliões tri trilhão trilhões; 12 = ro = tril trilioane; 12 = ru =
триллиона триллионов; 12 = sk = bilión bilióna biliónov bilióny; 12 = sl = bilijon bilijona bilijoni
bilijonov; 12 = sr = билиона; 12 = sv = biljon biljoner; 12 = ta = டிரில்லியன்; 12 = th = ล้านล้าน;
12 = uk = трильйон трильйона трильйони трильйонів; 12 = ur = ٹریلین; 12 = vi = nt; 12 = zh = 万亿; 13
= hi = नील; 16 = ja = 京; 2 = en = hundred; 2 = ko = 백; 2 = zh = 百; 3 = af = duisend; 3 = af ca en es
fr nb no = k; 3 = ar = آلاف ألف; 3 = az = min; 3 = az en fil he it ms nl ro ta th = K; 3 = be =
тысячы; 3 = be ru = тыс тысяч тысяча; 3 = bg = хил хиляди; 3 = bn = হা হাজার; 3 = bs sr = hilj
hiljada hiljade; 3 = ca = miler milers; 3 = cs hr sk sl = tis; 3 = cs sk = tisíc tisíce; 3 = da =
tusind; 3 = da fi = t; 3 = de = tausend tsd; 3 = el = χιλ χιλιάδα χιλιάδες; 3 = en = thousand
thousands; 3 = es pt = mil; 3 = et = tuh; 3 = et fi = tuhat; 3 = fa = هزار; 3 = fi = tuhatta; 3 =
fil = libo; 3 = fr = mille millier; 3 = he = אלף; 3 = hi = हज़ार; 3 = hr = tisuća tisuće; 3 = hu = E
ezer; 3 = hy = հազար հզր; 3 = id = rb; 3 = id ms = ribu; 3 = is = þ þúsund; 3 = it = mila; 3 = ka =
ათ ათასი; 3 = kk = м мың; 3 = ko = 천; 3 = lt = tūkstantis tūkstančiai tūkstančio tūkstančių; 3 = lt
lv = tūkst; 3 = lv = tūkstotis tūkstoši tūkstošu; 3 = mk = илј илјада илјади; 3 = nb no sv = tusen;
3 = nl = duizend; 3 = pl = tys tysiąc tysiąca tysiące tysięcy; 3 = ro = mie mii; 3 = ru = тысячи; 3
= sk = tisíca; 3 = sl = tisoč; 3 = sq = mijë; 3 = sr = хиљ хиљада хиљаде; 3 = sv = tn; 3 = ta =
ஆயிரம்; 3 = th = พัน; 3 = tr = B bin; 3 = uk = тис тисяч тисяча тисячі; 3 = ur = ہزار; 3 = vi = N
nghìn; 3 = zh = 千; 4 = ja zh = 万; 4 = ko = 만; 4 = th = หมื่น; 4 = zh = 萬; 5 = bn = লা লাখ; 5 = en =
L lac lacs lakh lakhs; 5 = hi = लाख; 5 = th = แสน; 5 = ur = لاکھ; 6 = af en is = m; 6 = af nl =
miljoen; 6 = ar = ملايين مليون; 6 = az et it lt nl pl sq = mln; 6 = az fil tr = milyon; 6 = be =
мільён мільёна мільёнаў мільёны; 6 = be bg kk ru uk = млн; 6 = bg mk sr = милион; 6 = bg sr =
милиона; 6 = bs cs hr ro sk sr = mil; 6 = bs cs pl ro sq sr = milion; 6 = bs pl sr = miliona; 6 = ca
= milions milió; 6 = ca en es eu fil fr gl he hu pt ta th = M; 6 = cs = milionu milionů; 6 = cs pl =
miliony; 6 = da de en fr nb no = million; 6 = da de fr nb sl = mio; 6 = da nb no = millioner; 6 = de
= millionen; 6 = de nb no = mill; 6 = el = εκ εκατομμύρια εκατομμύριο; 6 = en fr = millions; 6 = en
sv tr = mn; 6 = es = mdd mdp millon millones; 6 = es gl = millón; 6 = et = miljonit; 6 = et sv =
miljon; 6 = eu = milioi; 6 = fa = میلیون; 6 = fi = miljoona miljoonaa; 6 = fi lv = milj; 6 = gl =
millóns; 6 = he = מיליון; 6 = hr = milijun milijuna; 6 = hu = millió; 6 = hy = միլիոն մլն; 6 = id =
jt; 6 = id ms = juta; 6 = is = milljón milljónir; 6 = it = milione milioni; 6 = ka = მილიონი მლნ; 6
= kk ru = миллион; 6 = lt = milijonai milijonas milijono milijonų; 6 = lv = miljoni miljons miljonu;
6 = mk = М милиони; 6 = mk sr = мил; 6 = ms = J; 6 = pl = milionów; 6 = pt = mi milhão milhões; 6 =
ro = milioane; 6 = ru = миллиона миллионов; 6 = sk = milión milióna miliónov milióny; 6 = sl =
milijon milijona milijoni milijonov; 6 = sv = miljoner; 6 = ta = மில்லியன்; 6 = th = ล้าน; 6 = uk =
мільйон мільйона мільйони мільйонів; 6 = vi = tr triệu; 7 = bn = কো কোটি; 7 = en = cr crore crores;
7 = hi = करोड़; 7 = ur = کروڑ; 8 = ja zh = 億; 8 = ko = 억; 8 = zh = 亿; 9 = af = mjd; 9 = af et nl sv
= miljard; 9 = ar = مليار; 9 = az = milyard; 9 = az bs lt sr = mlrd; 9 = be = мільярдаў мільярды; 9
= be bg kk ru sr uk = млрд; 9 = be uk = мільярд мільярда; 9 = bg = милиард милиарда; 9 = bs hr sl sr
= milijarda milijarde milijardi; 9 = cs et it nl pl ro sk sq = mld; 9 = cs pl ro sq = miliard; 9 =
cs pl sk = miliarda miliardy; 9 = da = mia; 9 = da fr nb no = milliard; 9 = da nb no = milliarder; 9
= de = milliarde milliarden; 9 = de fi fr hu nb no sl = mrd; 9 = el = δισ δισεκατομμύρια
δισεκατομμύριο; 9 = en = billion billions bln bn; 9 = en fil he ms ta th = B; 9 = et = miljardit; 9
= fa = میلیارد; 9 = fi = miljardia; 9 = fi lv = miljardi; 9 = fil = bilyon; 9 = fr = G mds
milliards; 9 = fr sv = md; 9 = he = מיליארד; 9 = hi = अरब; 9 = hr = mlr; 9 = hu = milliárd; 9 = hy =
միլիարդ մլրդ; 9 = id = M miliar; 9 = is = ma milljarðar milljarður; 9 = it = miliardi miliardo; 9 =
ka = მილიარდი მლრ მლრდ; 9 = kk ru = миллиард; 9 = lt = milijardai milijardas milijardo milijardų; 9
= lv = miljards miljardu mljrd; 9 = mk = ми милј мј; 9 = mk sr = милијарда милијарди; 9 = ms =
bilion; 9 = pl = miliardów; 9 = pt = bi bilhão bilhões; 9 = ro = miliarde; 9 = ru = миллиарда
миллиардов; 9 = sk = miliárd; 9 = sl = milijard; 9 = sr = милијарде; 9 = sv = miljarder; 9 = ta =
பில்லியன்; 9 = th = พันล้าน; 9 = tr = milyar mr; 9 = uk = мільярди мільярдів; 9 = ur = ارب; 9 = vi =
T tỷ;";

(: Scale words that are units too. :)
declare %private variable $pb:unit-symbols := "ma mi min tn εκ";

(: The separators that group thousands, and the language. :)
declare %private variable $pb:currencies := "
 = ZAR; , = $ A$ ANG AUD Cg ILS INR NAf Rs US$ USD XCG dollars rupees ₪ ₹; ,ak = GHS GH₵; ,am = ETB
ብር; ,ar = AED EGP QAR SAR SDG SSP; ,bn = BDT ৳; ,de = CHF; ,dv = MVR ރ; ,dz = BTN Nu; ,en = BBD BMD
BSD BWP BZD CA$ CAD EC$ FJD FKP GBP GIP GMD GYD JMD KYD LRD Le MK MWK NGN NZ$ NZD SBD SGD SHP SLE
SZL TTD WST XCD ZMW £ ₦; ,es = C$ CUC CUP DOP GTQ HNL MX$ MXN NIO PAB PEN RD$; ,fil = PHP ₱; ,km =
KHR ៛; ,mn = MNT ₮; ,ms = MYR RM; ,ne = NPR नेरू; ,si = LKR රු; ,sn = ZWG ZWL; ,st = LSL; ,sw = KES
Ksh TSh TZS; ,th = THB บาท ฿; ,ti = ERN Nfk; ,to = T$ TOP; ,tpi = PGK; ,ur = PKR; ,zh = CNY CN¥ HK$
HKD MOP NT$ RMB TWD ¥ 元; . = DKK EUR Euro NOK euro euros kr евро €; ., = FCFA XAF XOF; .,ar = CF IQD
KMF LBP SYP YER; .,en = SLL VUV; .,es = CLP COP; .,fa = AFN IRR ؋ تومان ریال; .,fr = CFPF DJF FCFP
FG Fdj GNF XPF; .,gn = PYG ₲; .,hu = Ft HUF; .,id = IDR Rp; .,is = ISK; .,ja = JPY 円 ￥; .,ko = KPW
KRW ₩ 원; .,lo = LAK ₭; .,mg = Ar MGA; .,my = MMK; .,rn = BIF FBu; .,rw = RF RWF; .,so = SOS; .,sq =
ALL Lekë; .,sw = UGX USh; .,vi = VND VNĐ đ ₫; .af = NAD; .ar = DZD MRU; .az = AZN ₼; .bg = BGN лв
лева; .bs = BAM KM; .cs = CZK Kč; .es = ARS BOB Bs CRC UYU VES ₡; .fr = CDF FC MUR SCR SR; .hr = HRK
kn; .ht = HTG; .hy = AMD ֏; .ka = GEL ₾; .ky = KGS сом; .mk = MKD ден; .ms = BND; .nl = AWG Afl SRD;
.pl = PLN zł; .pt = AOA BRL CVE Db Kz MTn MZN R$ STN; .ro = Lei MDL RON lei; .ru = BYN Br KZT RUB Р
р руб рублей рубль рубля ₸ ₽; .sr = RSD; .sv = SEK; .tg = TJS; .tk = TMT; .tr = TL TRY ₺; .uk = UAH
грн ₴; .uz = UZS soʻm; ar = BHD JOD KWD LYD MAD OMR TND;";
