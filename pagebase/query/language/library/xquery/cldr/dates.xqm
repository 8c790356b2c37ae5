module namespace pb = "urn:pagebase:functions";

(: Written by `python -m scripts.cldr` from CLDR 49. Do not edit.
   Copyright © Unicode, Inc., under the licence in licence.txt. :)

(: Numbers of months, each with its languages. :)
declare %private variable $pb:months := "
1 = af = januarie; 1 = af bs da de en hu id is ms nb nl no pt sk sl sq sr sv = jan; 1 = af bs da de
en hu id is ms nb nl no sk sl sr sv = janu; 1 = ar = يناير; 1 = az = yan yanv yanvar; 1 = be = сту
студ студзень студзеня; 1 = bg = яну януа януари; 1 = bn = জানু জানুয়ারি; 1 = bs da de hu is nb no
sk sl sr = januar; 1 = ca = gene gener; 1 = ca it = gen; 1 = cs = led lede leden ledn ledna; 1 = de
= jann janner jän jänn jänner; 1 = el = ιαν ιανο ιανουάριος ιανουαρίου ιανουαριος ιανουαριου; 1 = en
= january; 1 = es fil = ene ener enero; 1 = et = jaa jaan jaanuar; 1 = eu = urt urta urtarrila; 1 =
fa = ژانویه; 1 = fi = tam tamm tammi tammikuu tammikuuta; 1 = fr = janvier; 1 = fr lv = janv; 1 = gl
= xan xane xaneiro; 1 = he = בינואר ינואר; 1 = hi = जनवरी; 1 = hr = sij sije sijecanj sijecnja
siječanj siječnja; 1 = hu sk = január; 1 = hy = հնվ հունվար հունվարի; 1 = id ms nl sv = januari; 1 =
is = janú janúar; 1 = it = genn gennaio; 1 = ka = იან იანვარი; 1 = kk = қаң қаңт қаңтар; 1 = lt =
sau saus sausio sausis; 1 = lv = janvaris janvāris; 1 = mk = јануари; 1 = mk sr = јан јану; 1 = pl =
sty styc styczen styczeń stycznia; 1 = pt = jane janeiro; 1 = ro = ian ianu ianuarie; 1 = ru = янв
янва январь января; 1 = sk = januara januára; 1 = sq = jana janar; 1 = sr = јануар; 1 = ta = ஜன
ஜனவரி; 1 = th = มกราคม มค; 1 = tr = oca ocak; 1 = uk = січ січе січень січн січня; 1 = ur = جنوری;
10 = af az bs da de et fil hu id is lv ms nb nl no sk sl sr sv = okt; 10 = af bs da de et hu id is
lv ms nb nl no sk sl sr sv = okto; 10 = af da de hu id is ms nb nl no sk sl sv = oktober; 10 = ar =
أكتوبر; 10 = az = okty oktyabr; 10 = be = кас каст кастрычнік кастрычніка; 10 = bg mk = октомври; 10
= bg mk ru sr = окт; 10 = bg mk sr = окто; 10 = bn = অক্টো অক্টোবর; 10 = bs sr = oktobar; 10 = ca en
es fr ro = oct; 10 = ca es = octu octubre; 10 = cs = rij rije rijen rijn rijna říj říje říjen říjn
října; 10 = el = οκτ οκτω οκτωβρίου οκτωβριος οκτωβριου οκτώ οκτώβριος; 10 = en = october; 10 = en
fr ro = octo; 10 = et = oktoober; 10 = eu = urr urri urria; 10 = fa = اکتبر; 10 = fi = lok loka
lokakuu lokakuuta; 10 = fil = oktu oktubre; 10 = fr = octobre; 10 = gl pt = out outu outubro; 10 =
he = אוקטובר באוקטובר; 10 = hi = अक्टूबर; 10 = hr = lis listopad listopada; 10 = hu is sk = októ
október; 10 = hy = հոկ հոկտեմբեր հոկտեմբերի; 10 = it = ott otto ottobre; 10 = ka = ოქტ ოქტომბერი; 10
= kk = қаз қаза қазан; 10 = lt = spa spal spalio spalis; 10 = lv = oktobris; 10 = pl = paz pazd
pazdziernik pazdziernika paź paźd październik października; 10 = ro = octombrie; 10 = ru = октя
октябрь октября; 10 = sk = oktobra októbra; 10 = sq = tet teto tetor; 10 = sr = октобар; 10 = ta =
அக் அக்டோபர்; 10 = th = ตค ตุลาคม; 10 = tr = eki ekim; 10 = uk = жов жовт жовтень жовтня; 10 = ur =
اکتوبر; 11 = af bs ca da de en es et fr gl hu id is it lv ms nb nl no pt ro sk sl sr sv = nov; 11 =
af bs ca da de en et fr gl hu id is it lv ms nb nl no pt sk sl sr sv = nove; 11 = af da de en et hu
id is ms nb nl no sk sl sv = november; 11 = ar = نوفمبر; 11 = az = noy noya noyabr; 11 = be = ліс
ліст лістапад лістапада; 11 = bg mk = ное ноем ноември; 11 = bn = নভে নভেম্বর; 11 = bs sr =
novembar; 11 = ca fr it = novembre; 11 = cs = listopadu; 11 = cs pl = lis listopad; 11 = el = νοέ
νοέμ νοέμβριος νοε νοεμ νοεμβρίου νοεμβριος νοεμβριου; 11 = es = novi noviembre; 11 = eu = aza azar
azaroa; 11 = fa = نوامبر; 11 = fi = marr marras marraskuu marraskuuta; 11 = fil = nob noby
nobyembre; 11 = gl pt = novembro; 11 = he = בנובמבר נובמבר; 11 = hi = नवंबर; 11 = hr = stu stud
studeni studenoga; 11 = hy = նոյ նոյեմբեր նոյեմբերի; 11 = is = nóv nóve nóvember; 11 = ka = ნოე
ნოემბერი; 11 = kk = қар қара қараша; 11 = lt = lap lapk lapkr lapkricio lapkritis lapkričio; 11 = lv
= novembris; 11 = pl = listopada; 11 = ro = noi noie noiembrie; 11 = ru = ноя нояб ноябрь ноября; 11
= sk = novembra; 11 = sq = nen nent nentor nën nënt nëntor; 11 = sr = нов нове новембар; 11 = ta =
நவ நவம்பர்; 11 = th = พย พฤศจิกายน; 11 = tr = kas kasi kasim kası kasım; 11 = uk = лис лист листопад
листопада; 11 = ur = نومبر; 11 = zh = 十一月; 12 = af ca id is nb no = des dese; 12 = af id is nb no =
desember; 12 = ar = ديسمبر; 12 = az = dek deka dekabr; 12 = be = сне снеж снежань снежня; 12 = bg mk
= деке декември; 12 = bg mk ru = дек; 12 = bn = ডিসে ডিসেম্বর; 12 = bs da en fr gl hu lv nl ro sk sl
sr sv = dec dece; 12 = bs sr = decembar; 12 = ca = desembre; 12 = cs = prosince prosinec; 12 = cs hr
= pro pros; 12 = da en hu nl sk sl sv = december; 12 = de = dezember; 12 = de pt = dez deze; 12 = el
= δεκ δεκέ δεκέμβριος δεκε δεκεμβρίου δεκεμβριος δεκεμβριου; 12 = es = dici diciembre; 12 = es it =
dic; 12 = et = det dets detsember; 12 = eu = abe aben abendua; 12 = fa = دسامبر; 12 = fi = jou joul
joulu joulukuu joulukuuta; 12 = fil = disy disyembre; 12 = fil ms = dis; 12 = fr = decembre déc déce
décembre; 12 = gl = decembro; 12 = he = בדצמבר דצמבר; 12 = hi = दिसंबर; 12 = hr = prosinac prosinca;
12 = hy = դեկ դեկտեմբեր դեկտեմբերի; 12 = it = dice dicembre; 12 = ka = დეკ დეკემბერი; 12 = kk = жел
желт желтоқсан; 12 = lt = gruo gruod gruodis gruodzio gruodžio; 12 = lv = decembris; 12 = ms = dise
disember; 12 = pl = gru grud grudnia grudzien grudzień; 12 = pt = dezembro; 12 = ro = decembrie; 12
= ru = дека декабрь декабря; 12 = sk = decembra; 12 = sq = dhj dhje dhjetor; 12 = sr = дец деце
децембар; 12 = ta = டிச டிசம்பர்; 12 = th = ธค ธันวาคม; 12 = tr = ara aral aralik aralık; 12 = uk =
гру груд грудень грудня; 12 = ur = دسمبر; 12 = zh = 十二月; 2 = af bs da de en es gl id is it ms nb nl
no ro sk sl sr sv = feb; 2 = af ro = februarie; 2 = ar = فبراير; 2 = az = fevral; 2 = az pt = fev; 2
= be = люта лютага люты; 2 = be uk = лют; 2 = bg mk = фев февруари; 2 = bn = ফেব ফেব্রুয়ারি; 2 = bs
da de hu is nb no sk sl sr = februar; 2 = ca = febrer; 2 = ca hu lv = febr; 2 = cs = uno unor unora
úno únor února; 2 = el = φεβ φεβρ φεβρουάριος φεβρουαρίου φεβρουαριος φεβρουαριου; 2 = en =
february; 2 = es = febrero; 2 = et = vee veeb veebr veebruar; 2 = eu = ots otsa otsaila; 2 = fa =
فوریه; 2 = fi = hel helm helmi helmikuu helmikuuta; 2 = fil = peb pebr pebrero; 2 = fr = fevr
fevrier fév févr février; 2 = gl = febreiro; 2 = he = בפברואר פברואר; 2 = hi = फ़रवरी; 2 = hr = vel
velj veljaca veljace veljača veljače; 2 = hu sk = február; 2 = hy = փետրվար փետրվարի փտվ; 2 = id ms
nl sv = februari; 2 = is = febrúar; 2 = it = febb febbraio; 2 = ka = თებ თებერვალი; 2 = kk = ақп
ақпа ақпан; 2 = lt = vas vasa vasario vasaris; 2 = lv = februaris februāris; 2 = pl = lut lute
lutego luty; 2 = pt = feve fevereiro; 2 = ru = февр февраль февраля; 2 = sk = februara februára; 2 =
sq = shk shku shkurt; 2 = sr = феб фебр фебруар; 2 = ta = பிப் பிப்ரவரி; 2 = th = กพ กุมภาพันธ์; 2 =
tr = sub suba subat şub şuba şubat; 2 = uk = люти лютии лютий люто лютого; 2 = ur = فروری; 3 = af fi
nl = maa; 3 = af nl = maar maart mrt; 3 = ar fa = مارس; 3 = az bs da de en es eu fil gl id is it nb
no pl pt ro sk sl sq sr tr = mar; 3 = az bs sr tr = mart; 3 = be = сак сака сакавік сакавіка; 3 = bg
mk ru sr = март; 3 = bn = মার্চ; 3 = ca = març; 3 = ca hu = marc; 3 = cs = bre brez brezen brezna
bře břez březen března; 3 = da et lv = marts; 3 = de = mae maer maerz marz mrz mär märz; 3 = el =
μάρ μάρτ μάρτιος μαρ μαρτ μαρτίου μαρτιος μαρτιου; 3 = en = march; 3 = es gl it = marzo; 3 = et =
märt märts; 3 = eu = martxoa; 3 = fi = maal maalis maaliskuu maaliskuuta; 3 = fil = marso; 3 = fr is
nb no sq sv = mars; 3 = he = במרץ מרץ; 3 = hi = मार्च; 3 = hr = ozu ozuj ozujak ozujka ožu ožuj
ožujak ožujka; 3 = hu = marcius már márc március; 3 = hy = մարտ մարտի մրտ; 3 = id = maret; 3 = id sk
sl = mare; 3 = ka = მარ მარტი; 3 = kk = нау наур наурыз; 3 = lt = kov kova kovas kovo; 3 = mk ru sr
= мар; 3 = ms = mac; 3 = pl = marzec; 3 = pl sk = marca; 3 = pt = marco março; 3 = ro = martie; 3 =
ru = марта; 3 = sk sl = marec; 3 = ta = மார் மார்ச்; 3 = th = มีค มีนาคม; 3 = uk = бер бере березень
березня; 3 = ur = مارچ; 4 = af az bs da de en et hu id is it lv ms nb nl no ro sk sl sr sv = apr; 4
= af bs da de en et hu id is it lv ms nb nl no ro sk sl sr sv = apri; 4 = af bs da de en id is ms nb
nl no sk sl sr sv = april; 4 = ar = أبريل; 4 = az = apre aprel; 4 = be = кра крас красавік
красавіка; 4 = bg mk ru sr = апр; 4 = bg mk sr = апри април; 4 = bn = এপ্রি এপ্রিল; 4 = ca es fil gl
pt = abr abri abril; 4 = cs = dub dube duben dubn dubna; 4 = el = απρ απρί απρίλιος απρι απριλίου
απριλιος απριλιου; 4 = et = aprill; 4 = eu = api apir apirila; 4 = fa = آوریل; 4 = fi = huh huht
huhti huhtikuu huhtikuuta; 4 = fr = avr avri avril; 4 = he = אפריל באפריל; 4 = hi = अप्रैल; 4 = hr =
tra trav travanj travnja; 4 = hu = ápr ápri április; 4 = hu lv = aprilis; 4 = hy = ապր ապրիլ ապրիլի;
4 = is sk = aprí apríl; 4 = it = aprile; 4 = ka = აპრ აპრილი; 4 = kk = сәу сәуі сәуір; 4 = lt = bal
bala balandis balandzio balandžio; 4 = lv = aprī aprīlis; 4 = pl = kwi kwie kwiecien kwiecień
kwietnia; 4 = ro = aprilie; 4 = ru = апре апрель апреля; 4 = sk = aprila apríla; 4 = sq = pri pril
prill; 4 = ta = ஏப் ஏப்ரல்; 4 = th = เมย เมษายน; 4 = tr = nis nisa nisan; 4 = uk = кві квіт квітень
квітня; 4 = ur = اپریل; 5 = af id ms nl = mei; 5 = ar = مايو; 5 = az en es fil tr = may; 5 = be bg
ru = маи май; 5 = be ru = мая; 5 = bn = মে; 5 = bs da hu pl sk sl sq sr sv = maj; 5 = ca = maig; 5 =
cs = kve kvet kveten kvetna kvě květ květen května; 5 = de et eu fr is nb no pt ro = mai; 5 = el =
μάι μάιο μάιος μαΐ μαΐο μαΐου μαι μαιο μαιος μαιου; 5 = es fil = mayo; 5 = eu = maia maiatza; 5 = fi
= tou touk touko toukokuu toukokuuta; 5 = gl pt = maio; 5 = he = במאי מאי; 5 = hi = मई; 5 = hr = svi
svib svibanj svibnja; 5 = hu = maju majus máju május; 5 = hu sk = máj; 5 = hy = մայիս մայիսի մյս; 5
= is = maí; 5 = it = mag magg maggio; 5 = ka = მაი მაისი; 5 = kk = мам мамы мамыр; 5 = lt = geg gegu
geguze geguzes gegužė gegužės; 5 = lv = maij maijs; 5 = mk sr = мај; 5 = pl sk = maja; 5 = sk =
mája; 5 = ta = மே; 5 = th = พค พฤษภาคม; 5 = tr = mayi mayis mayı mayıs; 5 = uk = тра трав травень
травня; 5 = ur = مئی; 6 = af = junie; 6 = af bs da de en es hu id is lv ms nb nl no pt sk sl sr =
jun; 6 = ar = يونيو; 6 = az = iyn iyun; 6 = be = чэр чэрв чэрвень чэрвеня; 6 = bg = юни; 6 = bn =
জুন; 6 = bs da de id is nb nl no sv = juni; 6 = ca = juny; 6 = cs = cerven cervna cvn červen června
čvn; 6 = el = ιουν ιουνίου ιουνιος ιουνιου ιούν ιούνιος; 6 = en = june; 6 = es = junio; 6 = et =
juun juuni; 6 = eu = eka ekai ekaina; 6 = fa = ژوئن; 6 = fi = kes kesa kesakuu kesakuuta kesä
kesäkuu kesäkuuta; 6 = fil = hun huny hunyo; 6 = fr = juin; 6 = gl = xun xuno xuñ xuño; 6 = he =
ביוני יוני; 6 = hi = जून; 6 = hr = lip lipa lipanj lipn lipnja; 6 = hu = junius júni június; 6 = hu
is sk = jún; 6 = hy = հնս հունիս հունիսի; 6 = is = júní; 6 = it = giu giug giugno; 6 = ka = ივნ
ივნისი; 6 = kk = мау маус маусым; 6 = lt = bir birz birzelio birzelis birž birželio birželis; 6 = lv
= junijs jūn jūni jūnijs; 6 = mk = јуни; 6 = mk sr = јун; 6 = pl = cze czer czerwca czerwiec; 6 = pt
= junh junho; 6 = ro = iun iuni iunie; 6 = ru = июн июнь июня; 6 = sk = juna júna; 6 = sl = junij; 6
= sq = qer qers qershor; 6 = ta = ஜூன்; 6 = th = มิถุนายน มิย; 6 = tr = haz hazi haziran; 6 = uk =
чер черв червень червня; 6 = ur = جون; 7 = af = julie; 7 = af bs ca da de en es hu id is lv ms nb nl
no pt sk sl sr = jul; 7 = ar = يوليو; 7 = az = iyl iyul; 7 = be = ліп ліпе ліпень ліпеня; 7 = bg =
юли; 7 = bn = জুল জুলাই; 7 = bs da de id is nb nl no sv = juli; 7 = ca = juliol; 7 = cs = cervence
cervenec cvc července červenec čvc; 7 = el = ιουλ ιουλίου ιουλιος ιουλιου ιούλ ιούλιος; 7 = en =
july; 7 = es = julio; 7 = et = juul juuli; 7 = eu = uzt uzta uztaila; 7 = fa = ژوئیه; 7 = fi = hei
hein heina heinakuu heinakuuta heinä heinäkuu heinäkuuta; 7 = fil = hul huly hulyo; 7 = fr = juil
juill juillet; 7 = gl = xul xull xullo; 7 = he = ביולי יולי; 7 = hi = जुलाई; 7 = hr = srp srpa
srpanj srpnja; 7 = hu = julius júli július; 7 = hu is sk = júl; 7 = hy = հլս հուլիս հուլիսի; 7 = is
= júlí; 7 = it = lug lugl luglio; 7 = ka = ივლ ივლისი; 7 = kk = шіл шілд шілде; 7 = lt = lie liep
liepa liepos; 7 = lv = julijs jūl jūli jūlijs; 7 = mk = јули; 7 = mk sr = јул; 7 = ms = julai; 7 =
pl = lip lipc lipca lipi lipiec; 7 = pt = julh julho; 7 = ro = iul iuli iulie; 7 = ru = июл июль
июля; 7 = sk = jula júla; 7 = sl = julij; 7 = sq = kor korr korrik; 7 = ta = ஜூலை; 7 = th = กค
กรกฎาคม; 7 = tr = tem temm temmuz; 7 = uk = лип липе липень липн липня; 7 = ur = جولائی; 8 = af bs
da de en et hu lv nb nl no ro sk sv = aug augu; 8 = af nl = augustus; 8 = ar = أغسطس; 8 = az = avq
avqu avqust; 8 = be = жні жнів жнівень жніу жніуня жніў жніўня; 8 = bg mk ru sr = авг авгу август; 8
= bn = আগ আগস্ট; 8 = bs da de en et nb no ro sk = august; 8 = ca = agost; 8 = ca es fil gl it pt =
agos; 8 = cs = srp srpe srpen srpna; 8 = el = αυγ αυγο αυγουστος αυγουστου αυγούστου αύγ αύγο
αύγουστος; 8 = es fil gl it pt = ago agosto; 8 = eu = abu abuz abuztua; 8 = fa = اوت; 8 = fi = elo
elok elokuu elokuuta; 8 = fr = aou aout aoû août; 8 = he = אוגוסט באוגוסט; 8 = hi = अगस्त; 8 = hr =
kol kolo kolovoz kolovoza; 8 = hu = augusztus; 8 = hy = օգոստոս օգոստոսի օգս; 8 = id = agustus; 8 =
id is tr = agu agus; 8 = is = agust ágú ágús ágúst; 8 = ka = აგვ აგვისტო; 8 = kk = там тамы тамыз; 8
= lt = rugp rugpjucio rugpjutis rugpjūtis rugpjūčio; 8 = lv = augusts; 8 = ms = ogo ogos; 8 = pl =
sie sier sierpien sierpień sierpnia; 8 = ru = августа; 8 = sk = augusta; 8 = sl sr = avg avgu
avgust; 8 = sq = gus gush gusht; 8 = sv = augusti; 8 = ta = ஆக ஆகஸ்ட்; 8 = th = สค สิงหาคม; 8 = tr =
agustos ağu ağus ağustos; 8 = uk = сер серп серпень серпня; 8 = ur = اگست; 9 = af bs da de en es id
is ms nb nl no sk sl sr sv = sep; 9 = af da de en et id is ms nb nl no sk sl sv = september; 9 = ar
= سبتمبر; 9 = az = sen sent sentyabr; 9 = be = вера верасень верасня; 9 = be uk = вер; 9 = bg mk =
септември; 9 = bg mk sr = сеп септ; 9 = bn = সেপ সেপ্ট সেপ্টেম্বর; 9 = bs sr = septembar; 9 = ca =
setembre; 9 = ca fil gl it pt = set; 9 = ca gl pt = sete; 9 = cs = zar zari zář září; 9 = de en es
et fr lv ro = sept; 9 = el = σεπ σεπτ σεπτέμβριος σεπτεμβρίου σεπτεμβριος σεπτεμβριου; 9 = es =
septiembre; 9 = eu = ira irai iraila; 9 = fa = سپتامبر; 9 = fi = syy syys syyskuu syyskuuta; 9 = fil
= sety setyembre; 9 = fr = septembre; 9 = gl pt = setembro; 9 = he = בספטמבר ספטמבר; 9 = hi =
सितंबर; 9 = hr = ruj ruja rujan rujn rujna; 9 = hu = sze szep szept szeptember; 9 = hy = սեպ
սեպտեմբեր սեպտեմբերի; 9 = it = sett settembre; 9 = ka = სექ სექტემბერი; 9 = kk = қыр қырк қыркүиек
қыркүйек; 9 = lt = rugs rugsejis rugsejo rugsėjis rugsėjo; 9 = lv = septembris; 9 = pl = wrz wrze
wrzesien wrzesień wrzesnia września; 9 = ro = septembrie; 9 = ru = сен сент сентябрь сентября; 9 =
sk = septembra; 9 = sq = sht shta shtator; 9 = sr = септембар; 9 = ta = செப் செப்டம்பர்; 9 = th = กย
กันยายน; 9 = tr = eyl eylu eylul eylü eylül; 9 = uk = вере вересень вересня; 9 = ur = ستمبر;";

(: These write "5. März". :)
declare %private variable $pb:dotted-day-languages := "bs cs da de et fi hr hu is lv nb no sk sl sr";

(: # stands for the number. :)
declare %private variable $pb:relative-times := "
# day = af = oor#dae oor#dag; # day = ar = خلال#أيام خلال#يوم خلال#يومًا; # day = az tr = #günsonra;
# day = be = праз#дзень праз#дзён праз#дня праз#дні; # day = bg = след#ден след#дни; # day = bn =
#দিনেরমধ্যে; # day = bs hr sr = za#dan za#dana; # day = ca = daquía#dia daquía#dies; # day = cs =
za#den za#dne za#dny za#dní; # day = da = om#dage; # day = da sv = om#dag; # day = de = in#tag
in#tagen; # day = el = σε#ημ σε#ημέρα σε#ημέρες; # day = en = in#d in#day in#days; # day = es =
dentrode#d dentrode#día dentrode#días; # day = es gl = en#día en#días; # day = et = #ppärast
#päevapärast; # day = eu = #egunbarru; # day = fa = #روزدیگر; # day = fi = #pvpäästä #päivänpäästä;
# day = fil = sa#araw sa#naaraw; # day = fr = dans#j dans#jour dans#jours; # day = he = בעוד#ימים
בעודיום# בעודיוםאחד# בעודיומיים#; # day = hi = #दिनमें; # day = hu = #napmúlva; # day = hy = #օրից;
# day = id = dalam#h; # day = id ms = dalam#hari; # day = is = eftir#dag eftir#daga; # day = it =
tra#g tra#gg tra#giorni tra#giorno; # day = ja = #日後; # day = ka = #დღეში; # day = kk =
#күнненкейін; # day = ko = #일후; # day = lt = po#d po#dienos po#dienų; # day = lv = pēc#d pēc#dienas
pēc#dienām; # day = mk = за#ден за#дена; # day = ms = dlm#hari; # day = nb no = om#døgn; # day = nb
no sv = om#d; # day = nl = over#dag over#dagen over#dgn; # day = pl = za#dni za#dnia za#dzień; # day
= pt = dentrode#dia dentrode#dias em#dia em#dias; # day = ro = peste#dezile peste#zi peste#zile; #
day = ru = через#дней; # day = ru uk = через#день через#дн через#дня; # day = sk = o#d o#deň o#dni
o#dní o#dňa; # day = sl = čez#dan čez#dneva čez#dni; # day = sq = pas#dite pas#ditësh; # day = sr =
za#d за#д за#дан за#дана; # day = sv = om#dagar; # day = ta = #நாட்களில் #நாளில்; # day = th =
ใน#วัน ในอีก#วัน; # day = uk = через#дні через#днів; # day = ur = #دنمیں #دنوںمیں; # day = vi =
sau#ngàynữa; # day = zh = #天后 #天後; # hour = af = oor#u oor#uur; # hour = ar = خلال#ساعات خلال#ساعة;
# hour = az = #stsonra; # hour = az tr = #saatsonra; # hour = be = праз#гадз праз#гадзін
праз#гадзіну праз#гадзіны; # hour = bg = след#ч след#час след#часа; # hour = bn = #ঘণ্টায়; # hour =
bs hr sr = za#sat za#sata za#sati; # hour = ca = daquía#h daquía#hora daquía#hores; # hour = cs =
za#hodin za#hodinu za#hodiny; # hour = cs hr = za#h; # hour = da nb no = om#time om#timer; # hour =
de = in#std in#stunde in#stunden; # hour = el = σε#ώ σε#ώρα σε#ώρες; # hour = en = in#h in#hour
in#hours in#hr; # hour = es gl = en#h; # hour = es pt = dentrode#h dentrode#hora dentrode#horas; #
hour = et = #tpärast #tunnipärast; # hour = eu = #ordubarru; # hour = fa = #ساعتبعد; # hour = fi =
#tpäästä #tunninpäästä; # hour = fil = sa#naoras sa#oras; # hour = fr = dans#h dans#heure
dans#heures; # hour = gl = en#hora en#horas; # hour = he = בעוד#שע בעוד#שעות בעודשעה# בעודשעתיים#; #
hour = hi = #घंटेमें #घंमें; # hour = hu = #óramúlva; # hour = hy = #ժամից #ժից; # hour = id ms =
dalam#jam; # hour = is = eftir#klst eftir#klukkustund eftir#klukkustundir; # hour = it = tra#h
tra#ora tra#ore; # hour = ja = #時間後; # hour = ka = #საათში; # hour = kk = #сағаттанкейін #сағкейін;
# hour = ko = #시간후; # hour = lt = po#val po#valandos po#valandų; # hour = lv = pēc#st pēc#stundas
pēc#stundām; # hour = mk = за#час за#часа; # hour = ms = dlm#jam; # hour = nb no = om#t; # hour = nl
= over#uur; # hour = pl = za#godz za#godzin za#godziny za#godzinę; # hour = pt = em#h em#hora
em#horas; # hour = ro = peste#deore peste#h peste#ore peste#oră; # hour = ru = через#ч через#час
через#часа через#часов; # hour = sk = o#h o#hodinu o#hodiny o#hodín; # hour = sl = čez#ur čez#ure
čez#uri čez#uro; # hour = sq = pas#ore pas#orësh; # hour = sr = za#č за#сат за#сата за#сати за#ч; #
hour = sv = om#tim om#timmar om#timme; # hour = ta = #மணிநேரத்தில்; # hour = th = ใน#ชม
ในอีก#ชั่วโมง; # hour = tr = #sasonra; # hour = uk = через#год через#годин через#години
через#годину; # hour = ur = #گھنٹےمیں; # hour = vi = sau#giờnữa; # hour = zh = #小时后 #小時後; # minute =
af = oor#min oor#minute oor#minuut; # minute = ar = خلال#دقائق خلال#دقيقة; # minute = az =
#dəqiqəsonra #dəqsonra; # minute = be = праз#хв праз#хвілін праз#хвіліну праз#хвіліны; # minute = bg
= след#мин след#минута след#минути; # minute = bn = #মিনিটে; # minute = bs cs hr = za#minutu; #
minute = bs cs hr pl sr = za#min; # minute = bs hr = za#minute; # minute = bs hr sr = za#minuta; #
minute = ca = daquía#min daquía#minut daquía#minuts; # minute = cs pl = za#minuty; # minute = cs pl
sr = za#minut; # minute = da nb no = om#minutter; # minute = da nb no sv = om#min; # minute = da sv
= om#minut; # minute = de = in#minuten; # minute = de en = in#min in#minute; # minute = el = σε#λεπ
σε#λεπτά σε#λεπτό; # minute = en = in#m in#minutes; # minute = es pt = dentrode#min dentrode#minuto
dentrode#minutos; # minute = et = #minpärast #minutipärast; # minute = eu = #minutubarru; # minute =
fa = #دقیقهبعد; # minute = fi = #minpäästä #minuutinpäästä; # minute = fil = sa#min sa#minuto; #
minute = fr = dans#min dans#minute dans#minutes; # minute = gl = en#min en#minuto en#minutos; #
minute = he = בעוד#דק בעוד#דקות בעודדק# בעודדקה#; # minute = hi = #मिनटमें #मिमें; # minute = hu =
#percmúlva; # minute = hy = #րից #րոպեից; # minute = id = dalam#menit dlm#mnt; # minute = is =
eftir#mín eftir#mínútu eftir#mínútur; # minute = it = tra#min tra#minuti tra#minuto; # minute = ja =
#分後; # minute = ka = #წუთში; # minute = kk = #минкейін #минуттанкейін; # minute = ko = #분후; # minute
= lt = po#min po#minutės po#minučių; # minute = lv = pēc#min pēc#minūtes pēc#minūtēm; # minute = mk
= за#минути; # minute = mk sr = за#мин за#минута; # minute = ms = dalam#minit dlm#min; # minute = nb
no = om#minutt; # minute = nl = over#min over#minuten over#minuut; # minute = pl = za#minutę; #
minute = pt = em#min em#minuto em#minutos; # minute = ro = peste#deminute peste#min peste#minut
peste#minute; # minute = ru = через#мин через#минут через#минуту через#минуты; # minute = sk = o#min
o#minút o#minútu o#minúty; # minute = sl = čez#min čez#minut čez#minute čez#minuti čez#minuto; #
minute = sq = pas#min pas#minutash pas#minute; # minute = sr = за#минут; # minute = sv = om#minuter;
# minute = ta = #நிமி #நிமிடங்களில் #நிமிடத்தில்; # minute = th = ใน#นาที ในอีก#นาที; # minute = tr
= #dakikasonra #dksonra; # minute = uk = через#хв через#хвилин через#хвилини через#хвилину; # minute
= ur = #منٹمیں; # minute = vi = sau#phútnữa; # minute = zh = #分鐘後 #分钟后; # month = af = oor#maand
oor#maande oor#md; # month = ar = خلال#أشهر خلال#شهر خلال#شهرًا; # month = az tr = #aysonra; # month
= be = праз#мес праз#месяц праз#месяца праз#месяцаў праз#месяцы; # month = bg = след#м след#месец
след#месеца; # month = bn = #মাসে; # month = bs hr = za#mj za#mjesec za#mjeseca za#mjeseci; # month
= ca = daquía#mes daquía#mesos; # month = cs = za#měs za#měsíc za#měsíce za#měsíců; # month = da =
om#mdr; # month = da nb no = om#md om#måned om#måneder; # month = de = in#monat in#monaten; # month
= el = σε#μήνα σε#μήνες; # month = en = in#mo in#month in#months; # month = es = dentrode#m
dentrode#mes en#m; # month = es gl = en#mes en#meses; # month = es pt = dentrode#meses; # month = et
= #kuupärast; # month = eu = #hilabetebarru; # month = fa = #ماهبعد; # month = fi = #kkpäästä
#kuukaudenpäästä; # month = fil = sa#buwan; # month = fr = dans#m dans#mois; # month = he =
בעוד#חודשים בעודחודש# בעודחודשיים#; # month = hi = #माहमें; # month = hu = #hónapmúlva; # month = hy
= #ամսից; # month = id ms = dalam#bulan dlm#bln; # month = is = eftir#mán eftir#mánuð eftir#mánuði;
# month = it = tra#mese tra#mesi; # month = ja = #か月後; # month = ka = #თვეში; # month = kk =
#айданкейін; # month = ko = #개월후; # month = lt = po#mėn po#mėnesio po#mėnesių; # month = lv =
pēc#mēn pēc#mēneša pēc#mēnešiem; # month = mk sr = за#месец за#месеци; # month = nl = over#maand
over#maanden; # month = pl = za#mies za#miesiąc za#miesiąca za#miesiące za#miesięcy; # month = pt =
dentrode#mês em#meses em#mês; # month = ro = peste#deluni peste#luni peste#lună; # month = ru =
через#мес через#месяц через#месяца через#месяцев; # month = sk = o#mes o#mesiac o#mesiaca o#mesiace
o#mesiacov; # month = sl = čez#mes čez#mesec čez#meseca čez#mesece čez#mesecev; # month = sq =
pas#muaji pas#muajsh; # month = sr = za#mes za#mesec za#meseca za#meseci за#мес за#месеца; # month =
sv = om#mån om#månad om#månader; # month = ta = #மாத #மாதங்களில் #மாதத்தில்; # month = th = ใน#เดือน
ในอีก#เดือน; # month = uk = через#міс через#місяць через#місяця через#місяці через#місяців; # month
= ur = #ماہمیں #مہینہمیں #مہینےمیں; # month = vi = sau#thángnữa; # month = zh = #个月后 #個月後; # second
= af = oor#s oor#sekonde oor#sekondes; # second = ar = خلال#ثانية خلال#ثوانٍ; # second = az =
#saniyəsonra #sansonra; # second = be = праз#с праз#секунд праз#секунду праз#секунды; # second = bg
= след#сек след#секунда след#секунди; # second = bn = #সেকেন্ডে; # second = bs cs hr sr =
za#sekundu; # second = bs hr sr = za#sekunde za#sekundi; # second = bs pl sr = za#sek; # second = ca
= daquía#s daquía#segon daquía#segons; # second = cs hr = za#s; # second = cs pl = za#sekund
za#sekundy; # second = da nb no sv = om#sek om#sekund om#sekunder; # second = de = in#sek in#sekunde
in#sekunden; # second = el = σε#δευτ σε#δευτερόλεπτα σε#δευτερόλεπτο; # second = en = in#s in#sec
in#second in#seconds; # second = es gl = en#s; # second = es pt = dentrode#s dentrode#segundo
dentrode#segundos; # second = et = #sekpärast #sekundipärast; # second = eu = #segundobarru; #
second = fa = #ثانیهبعد; # second = fi = #sekunninpäästä #späästä; # second = fil = sa#seg
sa#segundo; # second = fr = dans#s dans#seconde dans#secondes; # second = gl = en#segundo
en#segundos; # second = he = בעוד#שני בעוד#שניות בעודשני# בעודשנייה#; # second = hi = #सेकंडमें
#सेमें; # second = hu = #másodpercmúlva; # second = hy = #վայրկյանից #վրկից; # second = id =
dalam#detik dlm#dtk; # second = is = eftir#sek eftir#sekúndu eftir#sekúndur; # second = it = tra#sec
tra#secondi tra#secondo; # second = ja zh = #秒後; # second = ka = #წამში; # second = kk = #секкейін
#секундтанкейін; # second = ko = #초후; # second = lt = po#sek po#sekundės po#sekundžių; # second = lv
= pēc#sek pēc#sekundes pēc#sekundēm; # second = mk = за#секунда; # second = mk sr = за#сек
за#секунди; # second = ms = dalam#saat dlm#saat; # second = nl = over#sec over#seconde
over#seconden; # second = pl = za#sekundę; # second = pt = em#seg em#segundo em#segundos; # second =
ro = peste#desecunde peste#sec peste#secunde peste#secundă; # second = ru = через#сек через#секунды;
# second = ru uk = через#секунд через#секунду; # second = sk = o#s o#sekundu o#sekundy o#sekúnd; #
second = sl = čez#s čez#sekund čez#sekunde čez#sekundi čez#sekundo; # second = sq = pas#sek
pas#sekondash pas#sekonde; # second = sr = за#секунде за#секунду; # second = ta = #விநாடிகளில்
#விநாடியில்; # second = th = ใน#วินาที ในอีก#วินาที; # second = tr = #saniyesonra #snsonra; # second
= uk = через#с через#секунди; # second = ur = #سیکنڈمیں; # second = vi = sau#giâynữa; # second = zh
= #秒后 #秒钟后; # week = af = oor#w oor#week oor#weke; # week = ar = خلال#أسابيع خلال#أسبوع خلال#أسبوعين
خلال#أسبوعًا; # week = az = #hftsonra #həftəsonra; # week = be = праз#тыд праз#тыдзень праз#тыдня
праз#тыдняў праз#тыдні; # week = bg = след#седм след#седмица след#седмици; # week = bn = #সপ্তাহে; #
week = bs = za#sedm za#sedmica za#sedmice za#sedmicu; # week = ca = daquía#setm daquía#setmana
daquía#setmanes; # week = cs = za#týd za#týden za#týdne za#týdny za#týdnů; # week = da = om#uge
om#uger; # week = de = in#woche in#wochen; # week = el = σε#εβδ σε#εβδομάδα σε#εβδομάδες; # week =
en = in#w in#week in#weeks in#wk; # week = es gl = en#sem; # week = es pt = dentrode#sem
dentrode#semana dentrode#semanas; # week = et = #nädalapärast #nädpärast; # week = eu = #astebarru;
# week = fa = #هفتهبعد; # week = fi = #viikonpäästä #vkpäästä; # week = fil = sa#linggo; # week = fr
= dans#sem dans#semaine dans#semaines; # week = gl = en#semana en#semanas; # week = he = בעוד#שב
בעוד#שבועות בעודשב# בעודשבוע# בעודשבועיים#; # week = hi = #सप्ताहमें; # week = hr = za#tj za#tjedan
za#tjedana za#tjedna; # week = hu = #hétmúlva; # week = hy = #շաբաթից #շաբից; # week = id = dlm#mgg;
# week = id ms = dalam#minggu; # week = is = eftir#viku eftir#vikur; # week = it = tra#sett
tra#settimana tra#settimane; # week = ja = #週間後; # week = ka = #კვირაში; # week = kk = #апкейін
#аптаданкейін; # week = ko = #주후; # week = lt = po#sav po#savaitės po#savaičių; # week = lv =
pēc#ned pēc#nedēļas pēc#nedēļām; # week = mk = за#седмица за#седмици; # week = ms = dlm#mgu; # week
= nb no = om#u om#uke om#uker; # week = nl = over#week over#weken; # week = pl = za#tydz za#tydzień
za#tyg za#tygodni za#tygodnia za#tygodnie; # week = pt = em#sem em#semana em#semanas; # week = ro =
peste#desăptămâni peste#săpt peste#săptămâni peste#săptămână; # week = ru = через#нед через#недели
через#недель через#неделю; # week = sk = o#týž o#týždeň o#týždne o#týždňa o#týždňov; # week = sl =
čez#ted čez#teden čez#tedna čez#tedne čez#tednov; # week = sq = pas#jave pas#javësh; # week = sr =
za#ned za#nedelja za#nedelje za#nedelju за#нед за#недеља за#недеље за#недељу; # week = sv = om#v
om#vecka om#veckor; # week = ta = #வார #வாரங்களில் #வாரத்தில்; # week = th = ใน#สัปดาห์
ในอีก#สัปดาห์; # week = tr = #haftasonra #hfsonra; # week = uk = через#тиж через#тиждень через#тижня
через#тижні через#тижнів; # week = ur = #ہفتہمیں #ہفتےمیں; # week = vi = sau#tuầnnữa; # week = zh =
#周后 #週後; # year = af = oor#j oor#jaar; # year = ar = خلال#سنة خلال#سنوات; # year = az = #ilsonra; #
year = be = праз#г праз#гадоў праз#гады праз#год праз#года; # year = bg = след#г след#година
след#години; # year = bn = #বছরে; # year = bs hr sr = za#godina za#godine za#godinu; # year = bs sr
= za#god; # year = ca = daquía#any daquía#anys; # year = cs = za#l za#let za#r za#roky; # year = cs
pl = za#rok za#roku; # year = da nb no sv = om#år; # year = de = in#jahr in#jahren; # year = el =
σε#έτη σε#έτος; # year = en = in#y in#year in#years in#yr; # year = es = dentrode#a dentrode#año
dentrode#años en#a; # year = et = #aastapärast #apärast; # year = eu = #urtebarru; # year = fa =
#سالبعد; # year = fi = #vpäästä #vuodenpäästä; # year = fil = sa#taon; # year = fr = dans#a dans#an
dans#ans; # year = gl = en#ano en#anos; # year = he = בעוד#שנים בעודשנתיים#; # year = hi = #वर्षमें;
# year = hr = za#g; # year = hu = #évmúlva; # year = hy = #տարուց; # year = id = dlm#thn; # year =
id ms = dalam#tahun; # year = is = eftir#ár; # year = it = tra#anni tra#anno; # year = ja zh = #年後;
# year = ka = #წელიწადში #წელში; # year = kk = #жкейін #жылданкейін; # year = ko = #년후; # year = lt
= po#m po#metų; # year = lv = pēc#g pēc#gada pēc#gadiem; # year = mk = за#години; # year = mk sr =
за#год за#година; # year = ms = dalam#thn; # year = nl = over#jaar; # year = pl = za#lat za#lata; #
year = pt = dentrode#ano dentrode#anos em#ano em#anos; # year = ro = peste#an peste#ani peste#deani;
# year = ru = через#г через#год через#года через#л через#лет; # year = sk = o#r o#rok o#roka o#rokov
o#roky; # year = sl = čez#let čez#leta čez#leti čez#leto; # year = sq = pas#viti pas#vjetësh; # year
= sr = за#године за#годину; # year = ta = #ஆண்டில் #ஆண்டுகளில்; # year = th = ใน#ปี ในอีก#ปี; # year
= tr = #yılsonra; # year = uk = через#р через#роки через#року через#років через#рік; # year = ur =
#سالمیں; # year = vi = sau#nămnữa; # year = zh = #年后; -# day = af = #daegelede #daggelede; -# day =
ar = قبل#أيام قبل#يوم قبل#يومًا; -# day = az = #günəvvəl; -# day = be = #дзеньтаму #дзёнтаму
#днятаму #днітаму; -# day = bg = преди#ден преди#дни; -# day = bn = #দিনআগে; -# day = bs hr =
prije#dan prije#dana; -# day = ca = fa#dia fa#dies; -# day = cs = před#dne před#dnem před#dny; -#
day = da = #dagesiden #dagsiden for#dagesiden for#dagsiden; -# day = de = vor#tag vor#tagen; -# day
= el = πριναπό#ημ πριναπό#ημέρα πριναπό#ημέρες; -# day = en = #dago #dayago #daysago; -# day = es =
hace#d hace#día hace#días; -# day = et = #peest #päevaeest; -# day = eu = duela#egun; -# day = fa =
#روزپیش; -# day = fi = #pvsitten #päiväsitten #päivääsitten; -# day = fil = #arawangnakalipas
#naarawangnakalipas; -# day = fr = ilya#j ilya#jour ilya#jours; -# day = gl = hai#día hai#días; -#
day = he = לפני#ימים לפנייוםאחד# לפנייומיים#; -# day = hi = #दिनपहले; -# day = hu = #napja
#nappalezelőtt; -# day = hy = #օրառաջ; -# day = id = #hariyanglalu #hlalu; -# day = is = fyrir#degi
fyrir#dögum; -# day = it = #gfa #ggfa #giornifa #giornofa; -# day = ja = #日前; -# day = ka =
#დღისწინ; -# day = kk = #күнбұрын; -# day = ko = #일전; -# day = lt = prieš#d prieš#dienas
prieš#dienos prieš#dieną prieš#dienų; -# day = lv = pirms#d pirms#dienas pirms#dienām; -# day = mk =
пред#ден пред#дена; -# day = ms = #harilalu; -# day = nb no = for#dsiden for#døgnsiden; -# day = nl
= #dagengeleden #daggeleden #dgngeleden; -# day = pl = #dniatemu #dnitemu #dzieńtemu; -# day = pt =
há#dia há#dias; -# day = ro = acum#dezile acum#zi acum#zile; -# day = ru = #деньназад #днейназад
#днназад #дняназад; -# day = sk = pred#d pred#dňa pred#dňami pred#dňom; -# day = sl = pred#dnevi
pred#dnevom pred#dnevoma; -# day = sq = #ditëmëparë; -# day = sr = pre#d pre#dana пре#д пре#дана; -#
day = sv = för#dagarsedan för#dagsedan för#dsedan; -# day = ta = #நாட்களுக்குமுன் #நாளுக்குமுன்; -#
day = th = #วันที่ผ่านมา #วันที่แล้ว; -# day = tr = #günönce; -# day = uk = #деньтому #днтому
#днятому #днівтому #днітому; -# day = ur = #دنوںپہلے #دنپہلے; -# day = vi = #ngàytrước; -# day = zh
= #天前; -# hour = af = #ugelede #uurgelede; -# hour = ar = قبل#ساعات قبل#ساعة; -# hour = az =
#saatəvvəl #stəvvəl; -# hour = be = #гадзтаму #гадзінтаму #гадзінутаму #гадзінытаму; -# hour = bg =
преди#ч преди#час преди#часа; -# hour = bn = #ঘণ্টাআগে; -# hour = bs hr = prije#sat prije#sata
prije#sati; -# hour = ca = fa#h fa#hora fa#hores; -# hour = cs = před#h před#hodinami před#hodinou
před#hodiny; -# hour = da = #timersiden #timesiden; -# hour = da nb no = for#timersiden
for#timesiden; -# hour = de = vor#std vor#stunde vor#stunden; -# hour = el = πριναπό#ώ πριναπό#ώρα
πριναπό#ώρες; -# hour = en = #hago #hourago #hoursago #hrago #hrsago; -# hour = es = hace#h
hace#hora hace#horas; -# hour = et = #teest #tunnieest; -# hour = eu = duela#ordu; -# hour = fa =
#ساعتپیش; -# hour = fi = #tsitten #tuntiasitten #tuntisitten; -# hour = fil = #orasangnakalipas; -#
hour = fr = ilya#h ilya#heure ilya#heures; -# hour = gl = hai#h hai#hora hai#horas; -# hour = he =
לפני#שע לפני#שעות לפנישע# לפנישעה# לפנישעתיים#; -# hour = hi = #घंटेपहले #घंपहले; -# hour = hr =
prije#h; -# hour = hu = #órávalezelőtt; -# hour = hy = #ժամառաջ #ժառաջ; -# hour = id = #jamyanglalu;
-# hour = id ms = #jamlalu; -# hour = is = fyrir#klst fyrir#klukkustund fyrir#klukkustundum; -# hour
= it = #hfa #orafa #orefa; -# hour = ja = #時間前; -# hour = ka = #საათისწინ #სთწინ; -# hour = kk =
#сағатбұрын #сағбұрын; -# hour = ko = #시간전; -# hour = lt = prieš#val prieš#valandas prieš#valandos
prieš#valandą prieš#valandų; -# hour = lv = pirms#st pirms#stundas pirms#stundām; -# hour = mk =
пред#час пред#часа; -# hour = nb no = for#tsiden; -# hour = nl = #uurgeleden; -# hour = pl =
#godzintemu #godzinytemu #godzinętemu #godztemu; -# hour = pt = há#h há#hora há#horas; -# hour = ro
= acum#deore acum#h acum#ore acum#oră; -# hour = ru = #часаназад #часназад #часовназад #чназад; -#
hour = sk = pred#h pred#hodinami pred#hodinou; -# hour = sl = pred#urama pred#urami pred#uro; -#
hour = sq = #orëmëparë; -# hour = sr = pre#sata pre#sati pre#č пре#сата пре#сати пре#ч; -# hour = sv
= för#timmarsedan för#timmesedan för#timsedan; -# hour = ta = #மணிநேரம்முன் #மமுன்; -# hour = th =
#ชมที่แล้ว #ชั่วโมงที่ผ่านมา; -# hour = tr = #saatönce #saönce; -# hour = uk = #годинитому
#годинтому #годинутому #годтому; -# hour = ur = #گھنٹہپہلے #گھنٹےپہلے; -# hour = vi = #giờtrước; -#
hour = zh = #小时前 #小時前; -# minute = af = #mingelede #minutegelede #minuutgelede; -# minute = ar =
قبل#دقائق قبل#دقيقة; -# minute = az = #dəqiqəəvvəl #dəqəvvəl; -# minute = be = #хвтаму #хвілінтаму
#хвілінутаму #хвілінытаму; -# minute = bg = преди#мин преди#минута преди#минути; -# minute = bn =
#মিনিটআগে; -# minute = bs hr = prije#min prije#minuta prije#minute prije#minutu; -# minute = ca =
fa#min fa#minut fa#minuts; -# minute = cs = před#min před#minutami před#minutou před#minuty; -#
minute = da = #minsiden for#minutsiden; -# minute = da nb no = for#minuttersiden; -# minute = de =
vor#min vor#minute vor#minuten; -# minute = el = πριναπό#λεπ πριναπό#λεπτά πριναπό#λεπτό; -# minute
= en = #mago #minago #minsago #minuteago #minutesago; -# minute = es = hace#min hace#minuto
hace#minutos; -# minute = et = #mineest #minutieest; -# minute = eu = duela#minutu; -# minute = fa =
#دقیقهپیش; -# minute = fi = #minsitten #minuuttiasitten #minuuttisitten; -# minute = fil =
#minangnakalipas #minutoangnakalipas; -# minute = fr = ilya#min ilya#minute ilya#minutes; -# minute
= gl = hai#min hai#minuto hai#minutos; -# minute = he = לפני#דק לפני#דקות לפנידק# לפנידקה#; -#
minute = hi = #मिनटपहले #मिपहले; -# minute = hu = #perccelezelőtt; -# minute = hy = #րառաջ
#րոպեառաջ; -# minute = id = #menityanglalu #mntlalu; -# minute = is = fyrir#mín fyrir#mínútu
fyrir#mínútum; -# minute = it = #minfa #minutifa #minutofa; -# minute = ja = #分前; -# minute = ka =
#წთწინ #წუთისწინ; -# minute = kk = #минбұрын #минутбұрын; -# minute = ko = #분전; -# minute = lt =
prieš#min prieš#minutes prieš#minutės prieš#minutę prieš#minučių; -# minute = lv = pirms#min
pirms#minūtes pirms#minūtēm; -# minute = mk = пред#мин пред#минута пред#минути; -# minute = ms =
#minitlalu #minlalu; -# minute = nb no = for#minsiden for#minuttsiden; -# minute = nl = #mingeleden
#minutengeleden #minuutgeleden; -# minute = pl = #mintemu #minuttemu #minutytemu #minutętemu; -#
minute = pt = há#min há#minuto há#minutos; -# minute = ro = acum#deminute acum#min acum#minut
acum#minute; -# minute = ru = #минназад #минутназад #минутуназад #минутыназад; -# minute = sk =
pred#minútami pred#minútou pred#minúty; -# minute = sk sl = pred#min; -# minute = sl = pred#minutama
pred#minutami pred#minuto; -# minute = sq = #minmëparë #minutamëparë #minutëmëparë; -# minute = sr =
pre#min pre#minuta пре#мин пре#минута; -# minute = sv = för#minsen för#minutersedan för#minutsedan;
-# minute = ta = #நிமிடங்களுக்குமுன் #நிமிடத்திற்குமுன் #நிமிமுன்; -# minute = th = #นาทีที่ผ่านมา
#นาทีที่แล้ว; -# minute = tr = #dakikaönce #dkönce; -# minute = uk = #хвилинитому #хвилинтому
#хвилинутому #хвтому; -# minute = ur = #منٹپہلے; -# minute = vi = #phúttrước; -# minute = zh = #分鐘前
#分钟前; -# month = af = #maandegelede #maandgelede #mdgelede; -# month = ar = خلال#أشهر قبل#أشهر
قبل#شهر قبل#شهرًا; -# month = az = #ayəvvəl; -# month = be = #местаму #месяцатаму #месяцаўтаму
#месяцтаму #месяцытаму; -# month = bg = преди#м преди#месец преди#месеца; -# month = bn = #মাসআগে;
-# month = bs hr = prije#mj prije#mjesec prije#mjeseca prije#mjeseci; -# month = ca = fa#mes
fa#mesos; -# month = cs = před#měs před#měsíce před#měsícem před#měsíci; -# month = da = #mdrsiden
#mdsiden; -# month = da nb no = for#månedersiden for#månedsiden; -# month = de = vor#monat
vor#monaten; -# month = el = πριναπό#μήνα πριναπό#μήνες; -# month = en = #moago #monthago
#monthsago; -# month = es = hace#m hace#mes hace#meses; -# month = et = #kuueest; -# month = eu =
duela#hilabete; -# month = fa = #ماهپیش; -# month = fi = #kksitten #kuukausisitten #kuukauttasitten;
-# month = fil = #buwanangnakalipas; -# month = fr = ilya#m ilya#mois; -# month = gl = hai#mes
hai#meses; -# month = he = לפני#חודשים לפניחודש# לפניחודשיים#; -# month = hi = #माहपहले; -# month =
hu = #hónappalezelőtt; -# month = hy = #ամիսառաջ; -# month = id = #bulanyanglalu; -# month = id ms =
#blnlalu; -# month = is = fyrir#mán fyrir#mánuði fyrir#mánuðum; -# month = it = #mesefa #mesifa; -#
month = ja = #か月前; -# month = ka = #თვისწინ; -# month = kk = #айбұрын; -# month = ko = #개월전; -#
month = lt = prieš#mėn prieš#mėnesio prieš#mėnesius prieš#mėnesių prieš#mėnesį; -# month = lv =
pirms#mēn pirms#mēneša pirms#mēnešiem; -# month = mk = пред#месец пред#месеци; -# month = ms =
#bulanlalu; -# month = nb no = for#mdsiden; -# month = nl = #maandengeleden #maandgeleden; -# month
= pl = #miesiącatemu #miesiącetemu #miesiąctemu #miesięcytemu #miestemu; -# month = pt = há#meses
há#mês; -# month = ro = acum#deluni acum#luni acum#lună; -# month = ru = #месназад #месяцаназад
#месяцевназад #месяцназад; -# month = sk = pred#mesiaca pred#mesiacmi pred#mesiacom; -# month = sk
sl = pred#mes; -# month = sl = pred#mesecem pred#mesecema pred#meseci; -# month = sq = #muajmëparë;
-# month = sr = pre#mes pre#meseca pre#meseci пре#мес пре#месеца пре#месеци; -# month = sv =
för#månadersedan för#månadsedan för#månsen; -# month = ta = #மாதங்களுக்குமுன் #மாதத்துக்குமுன்
#மாதமுன்; -# month = th = #เดือนที่ผ่านมา #เดือนที่แล้ว; -# month = tr = #ayönce; -# month = uk =
#містому #місяцьтому #місяцятому #місяцівтому #місяцітому; -# month = ur = #ماہقبل #مہینہپہلے
#مہینےپہلے; -# month = vi = #thángtrước; -# month = zh = #个月前 #個月前; -# second = af = #sekondegelede
#sekondesgelede #sgelede; -# second = ar = قبل#ثانية قبل#ثوانٍ قبل#ثوانِ; -# second = az =
#saniyəəvvəl #sanəvvəl; -# second = be = #секундтаму #секундутаму #секундытаму #стаму; -# second =
bg = преди#сек преди#секунда преди#секунди; -# second = bn = #সেকেন্ডআগে; -# second = bs =
prije#sek; -# second = bs hr = prije#sekunde prije#sekundi prije#sekundu; -# second = ca = fa#s
fa#segon fa#segons; -# second = cs = před#s před#sekundami před#sekundou před#sekundy; -# second =
da = #seksiden; -# second = da nb no = for#sekundersiden for#sekundsiden; -# second = de = vor#sek
vor#sekunde vor#sekunden; -# second = el = πριναπό#δευτ πριναπό#δευτερόλεπτα πριναπό#δευτερόλεπτο;
-# second = en = #sago #secago #secondago #secondsago #secsago; -# second = es = hace#s hace#segundo
hace#segundos; -# second = et = #sekeest #sekundieest; -# second = eu = duela#segundo; -# second =
fa = #ثانیهپیش; -# second = fi = #sekuntiasitten #sekuntisitten #ssitten; -# second = fil =
#segangnakalipas #segundoangnakalipas; -# second = fr = ilya#s ilya#seconde ilya#secondes; -# second
= gl = hai#s hai#segundo hai#segundos; -# second = he = לפני#שני לפני#שניות לפנישני#; -# second = hi
= #सेकंडपहले #सेपहले; -# second = hr = prije#s; -# second = hu = #másodperccelezelőtt; -# second =
hy = #վայրկյանառաջ #վրկառաջ; -# second = id = #detikyanglalu #dtklalu; -# second = is = fyrir#sek
fyrir#sekúndu fyrir#sekúndum; -# second = it = #secfa #secondifa #secondofa; -# second = ja zh =
#秒前; -# second = ka = #წამისწინ #წმწინ; -# second = kk = #секбұрын #секундбұрын; -# second = ko =
#초전; -# second = lt = prieš#sek prieš#sekundes prieš#sekundės prieš#sekundę prieš#sekundžių; -#
second = lv = pirms#sek pirms#sekundes pirms#sekundēm; -# second = mk = пред#сек пред#секунда
пред#секунди; -# second = ms = #saatlalu; -# second = nb no = for#seksiden; -# second = nl =
#secgeleden #secondegeleden #secondengeleden; -# second = pl = #sektemu #sekundtemu #sekundytemu
#sekundętemu; -# second = pt = há#s há#seg há#segundo há#segundos; -# second = ro = acum#desecunde
acum#sec acum#secunde acum#secundă; -# second = ru = #секназад #секундназад #секундуназад
#секундыназад; -# second = sk = pred#sekundou pred#sekundy; -# second = sk sl = pred#s
pred#sekundami; -# second = sl = pred#sekundama pred#sekundo; -# second = sq = #sekmëparë
#sekondamëparë #sekondëmëparë; -# second = sr = pre#sek pre#sekunde pre#sekundi пре#сек пре#секунде
пре#секунди; -# second = sv = för#sekundersedan för#sekundsedan för#ssen; -# second = ta =
#விநாடிகளுக்குமுன் #விநாடிக்குமுன் #விமுன்; -# second = th = #วินาทีที่ผ่านมา #วินาทีที่แล้ว; -#
second = tr = #saniyeönce #snönce; -# second = uk = #секундитому #секундтому #секундутому #стому; -#
second = ur = #سیکنڈپہلے; -# second = vi = #giâytrước; -# second = zh = #秒钟前; -# week = af =
#weekgelede #wekegelede #wgelede; -# week = ar = قبل#أسابيع قبل#أسبوع قبل#أسبوعًا; -# week = az =
#hftəvvəl #həftəəvvəl; -# week = be = #тыдзеньтаму #тыднятаму #тыдняўтаму #тыднітаму #тыдтаму; -#
week = bg = преди#седм преди#седмица преди#седмици; -# week = bn = #সপ্তাহআগে; -# week = bs =
prije#sedm prije#sedmica prije#sedmice prije#sedmicu; -# week = ca = fa#setm fa#setmana fa#setmanes;
-# week = cs = před#týd před#týdne před#týdnem před#týdny; -# week = da = #ugersiden #ugesiden
for#ugersiden for#ugesiden; -# week = de = vor#woche vor#wochen; -# week = el = πριναπό#εβδ
πριναπό#εβδομάδα πριναπό#εβδομάδες; -# week = en = #wago #weekago #weeksago #wkago; -# week = es =
hace#sem hace#semana hace#semanas; -# week = et = #nädalaeest #nädeest; -# week = eu = duela#aste;
-# week = fa = #هفتهپیش; -# week = fi = #viikkoasitten #viikkositten #vksitten; -# week = fil =
#linggoangnakalipas #nalinggoangnakalipas; -# week = fr = ilya#sem ilya#semaine ilya#semaines; -#
week = gl = hai#sem hai#semana hai#semanas; -# week = he = לפני#שב לפני#שבועות לפנישב# לפנישבוע#
לפנישבועיים#; -# week = hi = #सप्ताहपहले; -# week = hr = prije#tj prije#tjedan prije#tjedana
prije#tjedna; -# week = hu = #héttelezelőtt; -# week = hy = #շաբաթառաջ #շաբառաջ; -# week = id =
#mgglalu #mingguyanglalu; -# week = is = fyrir#viku fyrir#vikum; -# week = it = #settfa #settimanafa
#settimanefa; -# week = ja = #週間前; -# week = ka = #კვირისწინ #კვწინ; -# week = kk = #апбұрын
#аптабұрын; -# week = ko = #주전; -# week = lt = prieš#sav prieš#savaites prieš#savaitės prieš#savaitę
prieš#savaičių; -# week = lv = pirms#ned pirms#nedēļas pirms#nedēļām; -# week = mk = пред#седмица
пред#седмици; -# week = ms = #mgulalu #minggulalu; -# week = nb no = for#ukersiden for#ukesiden
for#usiden; -# week = nl = #weekgeleden #wekengeleden; -# week = pl = #tydzieńtemu #tydztemu
#tygodniatemu #tygodnietemu #tygodnitemu #tygtemu; -# week = pt = há#sem há#semana há#semanas; -#
week = ro = acum#desăptămâni acum#săpt acum#săptămâni acum#săptămână; -# week = ru = #неделиназад
#недельназад #неделюназад #недназад; -# week = sk = pred#týž pred#týždňa pred#týždňami pred#týždňom;
-# week = sl = pred#ted pred#tedni pred#tednom pred#tednoma; -# week = sq = #javëmëparë; -# week =
sr = pre#ned pre#nedelja pre#nedelje пре#нед пре#недеља пре#недеље; -# week = sv = för#veckasedan
för#veckorsedan för#vsedan; -# week = ta = #வாரங்களுக்குமுன் #வாரத்திற்குமுன் #வாரமுன்; -# week = th
= #สัปดาห์ที่ผ่านมา #สัปดาห์ที่แล้ว; -# week = tr = #haftaönce #hfönce; -# week = uk = #тижденьтому
#тижнятому #тижнівтому #тижнітому #тижтому; -# week = ur = #ہفتہپہلے #ہفتےپہلے; -# week = vi =
#tuầntrước; -# week = zh = #周前 #週前; -# year = af = #jaargelede #jgelede; -# year = ar = قبل#سنة
قبل#سنوات; -# year = az = #iləvvəl; -# year = be = #гадоўтаму #гадытаму #годатаму #годтаму #гтаму;
-# year = bg = преди#г преди#година преди#години; -# year = bn = #বছরআগে #বছরপূর্বে; -# year = bs =
prije#god; -# year = bs hr = prije#godina prije#godine prije#godinu; -# year = ca = fa#any fa#anys;
-# year = cs = před#l před#lety před#r před#rokem před#roku; -# year = da = #årsiden; -# year = da
nb no = for#årsiden; -# year = de = vor#jahr vor#jahren; -# year = el = πριναπό#έτη πριναπό#έτος; -#
year = en = #yago #yearago #yearsago #yrago #yrsago; -# year = es = hace#a hace#año hace#años; -#
year = et = #aastaeest #aeest; -# year = eu = duela#urte; -# year = fa = #سالپیش; -# year = fi =
#vsitten #vuosisitten #vuottasitten; -# year = fil = #taonangnakalipas; -# year = fr = ilya#a
ilya#an ilya#ans; -# year = gl = hai#ano hai#anos; -# year = he = לפני#שנים לפנישנה# לפנישנתיים#; -#
year = hi = #वर्षपहले; -# year = hr = prije#g; -# year = hu = #évvelezelőtt; -# year = hy = #տառաջ
#տարիառաջ; -# year = id = #tahunyanglalu; -# year = id ms = #thnlalu; -# year = is = fyrir#ári
fyrir#árum; -# year = it = #annifa #annofa; -# year = ja zh = #年前; -# year = ka = #წლისწინ; -# year
= kk = #жбұрын #жылбұрын; -# year = ko = #년전; -# year = lt = prieš#m prieš#metus prieš#metų; -# year
= lv = pirms#g pirms#gada pirms#gadiem; -# year = mk = пред#год пред#година пред#години; -# year =
ms = #tahunlalu; -# year = nl = #jaargeleden; -# year = pl = #latatemu #lattemu #roktemu #rokutemu;
-# year = pt = há#ano há#anos; -# year = ro = acum#an acum#ani acum#deani; -# year = ru = #гназад
#годаназад #годназад #летназад #лназад; -# year = sk = pred#r pred#roka pred#rokmi pred#rokom; -#
year = sl = pred#l pred#leti pred#letom pred#letoma; -# year = sq = #vitmëparë #vjetmëparë; -# year
= sr = pre#god pre#godina pre#godine пре#год пре#година пре#године; -# year = sv = för#årsedan
för#årsen; -# year = ta = #ஆண்டிற்குமுன் #ஆண்டுகளுக்குமுன்; -# year = th = #ปีที่แล้ว; -# year = tr
= #yılönce; -# year = uk = #рокитому #рокутому #роківтому #ртому #ріктому; -# year = ur = #سالپہلے;
-# year = vi = #nămtrước; -1 day = af = gister; -1 day = ar = أمس; -1 day = az = dünən; -1 day = be
uk = учора; -1 day = bg mk ru = вчера; -1 day = bn = গতকাল; -1 day = bs hr = jučer; -1 day = ca =
ahir; -1 day = cs sk = včera; -1 day = da nb no sv = igår; -1 day = de = gestern; -1 day = el =
χθες; -1 day = en = yesterday; -1 day = es = ayer; -1 day = et = eile; -1 day = eu = atzo; -1 day =
fa = دیروز; -1 day = fi = eilen; -1 day = fil = kahapon; -1 day = fr = hier; -1 day = gl = onte; -1
day = he = אתמול; -1 day = hi = कल; -1 day = hu = tegnap; -1 day = hy = երեկ; -1 day = id = kemarin;
-1 day = is = ígær; -1 day = it ro = ieri; -1 day = ja = 昨日; -1 day = ka = გუშინ; -1 day = kk =
кеше; -1 day = ko = 어제; -1 day = lt lv = vakar; -1 day = ms = semalam; -1 day = nl = gisteren; -1
day = pl = wczoraj; -1 day = pt = ontem; -1 day = sl = včeraj; -1 day = sq = dje; -1 day = sr = juče
јуче; -1 day = ta = நேற்று; -1 day = th = เมื่อวาน; -1 day = tr = dün; -1 day = ur = کل; -1 day = vi
= hômqua; -1 day = zh = 昨天; -2 day = af = eergister; -2 day = ar = أولأمس; -2 day = be = пазаўчора;
-2 day = bg = онзиден; -2 day = bn = গতপরশু; -2 day = bs hr = prekjučer; -2 day = ca = abansdahir;
-2 day = cs = předevčírem; -2 day = da nb no = iforgårs; -2 day = de = vorgestern; -2 day = el =
προχθές; -2 day = en = daybeforeyesterday; -2 day = es = anteayer; -2 day = et = üleeile; -2 day =
eu = herenegun; -2 day = fa = پریروز; -2 day = fi = toissapäivänä; -2 day = fil =
arawbagoangkahapon; -2 day = fr = avanthier; -2 day = gl = antonte; -2 day = he = שלשום; -2 day = hi
= परसों; -2 day = hu = tegnapelőtt; -2 day = hy = նախանցյալօրը; -2 day = id = kemarindulu; -2 day =
is = ífyrradag; -2 day = it = laltroieri; -2 day = ja = 一昨日; -2 day = ka = გუშინწინ; -2 day = kk =
алдыңгүні; -2 day = ko = 그저께; -2 day = lt = užvakar; -2 day = lv = aizvakar; -2 day = mk = завчера;
-2 day = ms = kelmarin; -2 day = nl = eergisteren; -2 day = pl = przedwczoraj; -2 day = pt =
anteontem; -2 day = ro = alaltăieri; -2 day = ru = позавчера; -2 day = sk = predvčerom; -2 day = sl
= predvčerajšnjim; -2 day = sr = prekjuče прекјуче; -2 day = sv = iförrgår; -2 day = ta =
நேற்றுமுன்தினம்; -2 day = th = เมื่อวานซืน; -2 day = tr = evvelsigün; -2 day = uk = позавчора; -2
day = ur = گزشتہپرسوں; -2 day = vi = hômkia; -2 day = zh = 前天; 0 day = af = vandag; 0 day = ar =
اليوم; 0 day = az tr = bugün; 0 day = be = сёння; 0 day = bg = днес; 0 day = bn = আজ; 0 day = bs hr
sr = danas; 0 day = ca = avui; 0 day = cs sk = dnes; 0 day = da nb no sv = idag; 0 day = de = heute;
0 day = el = σήμερα; 0 day = en = justnow today; 0 day = es = hoy; 0 day = et = täna; 0 day = eu =
gaur; 0 day = fa = امروز; 0 day = fi = tänään; 0 day = fil = ngayongaraw; 0 day = fr = aujourdhui; 0
day = gl = hoxe; 0 day = he = היום; 0 day = hi = आज; 0 day = hu = ma; 0 day = hy = այսօր; 0 day = id
ms = hariini; 0 day = is = ídag; 0 day = it = oggi; 0 day = ja = 今日; 0 day = ka = დღეს; 0 day = kk =
бүгін; 0 day = ko = 오늘; 0 day = lt = šiandien; 0 day = lv = šodien; 0 day = mk = денес; 0 day = nl =
vandaag; 0 day = pl = dzisiaj; 0 day = pt = hoje; 0 day = ro = azi; 0 day = ru = сегодня; 0 day = sl
= danes; 0 day = sq = sot; 0 day = sr = данас; 0 day = ta = இன்று; 0 day = th = วันนี้; 0 day = uk =
сьогодні; 0 day = ur = آج; 0 day = vi = hômnay; 0 day = zh = 今天; 1 day = af = môre; 1 day = ar =
غدًا; 1 day = az = sabah; 1 day = be = заўтра; 1 day = bg mk = утре; 1 day = bn = আগামীকাল; 1 day =
bs hr sr = sutra; 1 day = ca = demà; 1 day = cs = zítra; 1 day = da nb no = imorgen; 1 day = de nl =
morgen; 1 day = el = αύριο; 1 day = en = tomorrow; 1 day = es = mañana; 1 day = et = homme; 1 day =
eu = bihar; 1 day = fa = فردا; 1 day = fi = huomenna; 1 day = fil = bukas; 1 day = fr = demain; 1
day = gl = mañá; 1 day = he = מחר; 1 day = hi = कल; 1 day = hu = holnap; 1 day = hy = վաղը; 1 day =
id = besok; 1 day = is = ámorgun; 1 day = it = domani; 1 day = ja = 明日; 1 day = ka = ხვალ; 1 day =
kk = ертең; 1 day = ko = 내일; 1 day = lt = rytoj; 1 day = lv = rīt; 1 day = ms = esok; 1 day = pl =
jutro; 1 day = pt = amanhã; 1 day = ro = mâine; 1 day = ru uk = завтра; 1 day = sk = zajtra; 1 day =
sl = jutri; 1 day = sq = nesër; 1 day = sr = сутра; 1 day = sv = imorgon; 1 day = ta = நாளை; 1 day =
th = พรุ่งนี้; 1 day = tr = yarın; 1 day = ur = آئندہکل; 1 day = vi = ngàymai; 1 day = zh = 明天; 2
day = af = oormôre; 2 day = ar = بعدالغد; 2 day = be = паслязаўтра; 2 day = bg = вдругиден; 2 day =
bn = আগামীপরশু; 2 day = bs hr sr = prekosutra; 2 day = ca = demàpassat; 2 day = cs = pozítří; 2 day
= da nb no = iovermorgen; 2 day = de = übermorgen; 2 day = el = μεθαύριο; 2 day = en =
dayaftertomorrow; 2 day = es = pasadomañana; 2 day = et = ülehomme; 2 day = eu = etzi; 2 day = fa =
پسفردا; 2 day = fi = ylihuomenna; 2 day = fil = samakalawa; 2 day = fr = aprèsdemain; 2 day = gl =
pasadomañá; 2 day = he = מחרתיים; 2 day = hi = परसों; 2 day = hu = holnapután; 2 day = hy =
վաղըչէմյուսօրը; 2 day = id ms = lusa; 2 day = is = eftirtvodaga; 2 day = it = dopodomani; 2 day = ja
= 明後日; 2 day = ka = ზეგ; 2 day = kk = бүрсігүні; 2 day = ko = 모레; 2 day = lt = poryt; 2 day = lv =
parīt; 2 day = mk = задутре; 2 day = nl = overmorgen; 2 day = pl = pojutrze; 2 day = pt =
depoisdeamanhã; 2 day = ro = poimâine; 2 day = ru = послезавтра; 2 day = sk = pozajtra; 2 day = sl =
pojutrišnjem; 2 day = sr = прекосутра; 2 day = sv = iövermorgon; 2 day = ta = நாளைமறுநாள்; 2 day =
th = มะรืนนี้; 2 day = tr = öbürgün; 2 day = uk = післязавтра; 2 day = ur = آنےوالاپرسوں; 2 day = vi
= ngàykia; 2 day = zh = 后天 後天;";
