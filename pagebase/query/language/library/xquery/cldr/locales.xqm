module namespace pb = "urn:pagebase:functions";

(: Written by `python -m scripts.cldr` from CLDR 49. Do not edit.
   Copyright © Unicode, Inc., under the licence in licence.txt. :)

(: The decimal mark, and the order of day, month and year. :)
declare %private variable $pb:locales := "
, = en-se en-za fr-ca uz-af; ,dmy = agq ar-dz ar-lb ar-ly ar-ma ar-mr ar-tn ast az ba bas be bg br
bs ca cs da de dsb dua dyo el en-at en-be en-cz en-de en-dk en-ee en-es en-fi en-fr en-ge en-hu
en-id en-it en-lt en-lv en-nl en-no en-pl en-pt en-ro en-si en-sk en-ua es et ewo ff fi fo fr fy gl
hr hsb hy ia id ie in is it jv jw ka kab kea kgp kk kkj ksf ku ky lb lij lld ln lo lu lv mgh mk mo
ms-bn ms-id mua nb nl nmg nn nnh no pl pt qu-bo rm rn ro ru sc scn se-fi seh sg shi sk sl smn sq sr
su sv-ax sv-fi sw-cd tg tk tr tt tzm uk uz vec vi wo yav yrl zgh; ,mdy = blo; ,ymd = ady af bua cv
eo eu ht hu jgo kbd kl lt nr pms ps rw sah se ss sv tok ts ve; . = az-iq az-ir az-tr en ha-ng ha-sd
iu-ca kaa-uz ku-iq ku-ir; .dmy = aa ab ak am an ar as asa az-az bal bem bew bez bm bn brh brx byn
ccp cgg co cy dav de-ch de-li dje doi dv ebu en-001 en-150 en-ae en-ag en-ai en-au en-bb en-bm en-bs
en-bw en-bz en-cc en-ch en-ck en-cm en-cx en-cy en-dg en-dm en-er en-fj en-fk en-fm en-gb en-gd
en-gg en-gh en-gi en-gm en-gs en-gy en-hk en-ie en-il en-im en-in en-io en-je en-jm en-ke en-ki
en-kn en-ky en-lc en-lr en-ls en-mg en-mo en-ms en-mt en-mu en-mv en-mw en-my en-na en-nf en-ng
en-nr en-nu en-nz en-pg en-pk en-pn en-pw en-rw en-sb en-sc en-sd en-sg en-sh en-sl en-ss en-sx
en-sz en-tc en-tk en-to en-tt en-tv en-tz en-ug en-vc en-vg en-vu en-ws en-zm en-zw es-419 es-br
es-bz es-cu es-do es-gt es-hn es-mx es-ni es-pe es-sv es-us ff-bf ff-cm ff-gh ff-gm ff-gn ff-gw
ff-lr ff-mr ff-ne ff-ng ff-sl ff-sn fr-rw frr fur ga gd gez gsw gu guz gv ha haw he hi ig it-ch iw
ji jmc kaa kam kde kek khq ki kk-cn kln km kn kok ks-in ksb ksh kw kxv la lag lg luo luy mai mas mer
mfe mi ml mni mr ms mt my naq nd nds nus nyn oc os pa pap pcm prg qu quc rif rof rwk sa saq sat sbp
ses sid so ssy sw syr szl ta te teo th tig to tpi trw tw twq ur vai vun wal xnr xog yi yo zh-hk
zh-mo zh-sg; .mdy = cad ceb chr cic cop ee en-as en-bi en-gu en-mh en-mp en-ph en-pr en-um en-us
en-vi es-pa es-pr fil gaa iu ks lkt mus om or osa sd-in ti tl xh; .ymd = ann apc arn ary bgc bgn bh
bho blt bo bqi bss cch ce cho ckb csw cu dz fa gn hnj hrx ii io isv ja jbo kaj kcg ken ko kpe lmo
lrc ltg lzz mdf mg mgo mhn mic mn moh mrh mww myv mzn ne nqo nso nv ny oka pi pis raj rhg sd sdh sgs
shn si skr sma smj sms sn st sus suz tn trv tyv ug vmw vo wa wae wbp xdq yue za zh zu;";

(: Zero to nine in each script but ASCII. :)
declare %private variable $pb:digits := "٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹߀߁߂߃߄߅߆߇߈߉०१२३४५६७८९০১২৩৪৫৬৭৮৯੦੧੨੩੪੫੬੭੮੯૦૧૨૩૪૫૬૭૮૯୦୧୨୩୪୫୬୭୮୯௦௧௨௩௪௫௬௭௮௯౦౧౨౩౪౫౬౭౮౯೦೧೨೩೪೫೬೭೮೯൦൧൨൩൪൫൬൭൮൯෦෧෨෩෪෫෬෭෮෯๐๑๒๓๔๕๖๗๘๙໐໑໒໓໔໕໖໗໘໙༠༡༢༣༤༥༦༧༨༩၀၁၂၃၄၅၆၇၈၉႐႑႒႓႔႕႖႗႘႙០១២៣៤៥៦៧៨៩᠐᠑᠒᠓᠔᠕᠖᠗᠘᠙᥆᥇᥈᥉᥊᥋᥌᥍᥎᥏᧐᧑᧒᧓᧔᧕᧖᧗᧘᧙᪀᪁᪂᪃᪄᪅᪆᪇᪈᪉᪐᪑᪒᪓᪔᪕᪖᪗᪘᪙᭐᭑᭒᭓᭔᭕᭖᭗᭘᭙᮰᮱᮲᮳᮴᮵᮶᮷᮸᮹᱀᱁᱂᱃᱄᱅᱆᱇᱈᱉᱐᱑᱒᱓᱔᱕᱖᱗᱘᱙꘠꘡꘢꘣꘤꘥꘦꘧꘨꘩꣐꣑꣒꣓꣔꣕꣖꣗꣘꣙꤀꤁꤂꤃꤄꤅꤆꤇꤈꤉꧐꧑꧒꧓꧔꧕꧖꧗꧘꧙꧰꧱꧲꧳꧴꧵꧶꧷꧸꧹꩐꩑꩒꩓꩔꩕꩖꩗꩘꩙꯰꯱꯲꯳꯴꯵꯶꯷꯸꯹０１２３４５６７８９";
