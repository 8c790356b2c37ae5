"""Common given names. `a=b` are forms of one name. A short form of several, such as Chris, is left
out, so that it objects to none."""

GIVEN_NAMES = """
    aaron adam adrian ahmed=ahmad alan=allan albert alberto alexander=aleksander alfred ali
    andrew=andy=drew andreas anthony=antony=tony antonio arthur barry benjamin=ben bernard brandon
    brian=bryan bruce carl=karl carlos charles=charlie=chuck christian christopher craig
    daniel=dan=danny david=dave dennis=denis diego donald=don douglas=doug edward=ed=eddie=ted
    emil eric=erik ethan eugene felix fernando francesco francis=frank francisco frederick=fred
    gabriel gary george gerald gregory=greg hans harold hassan=hasan henry=harry=hank hussein ian
    ivan jacob=jakob=jake james=jim=jimmy jason javier jeffrey=geoffrey=jeff jeremy
    john=jon=johnny=jack=jonathan jorge jose joseph=josef=joe joshua=josh juan julian justin keith
    kenneth=ken kevin kyle lawrence=laurence=larry liam louis luis lucas=lukas=luke marco mario
    mark=marc martin mason matthew=matt michael=mike=mick miguel mohammed=mohamed=muhammad=mohammad
    nathan nicholas=nicolas=nick noah oliver omar oscar pablo patrick paul pedro peter=pete
    philip=phillip=phil rafael ralph raymond richard=rick=dick robert=rob=bob=bobby roberto roger
    ronald=ron ryan samuel scott sean=shaun=shawn simon stephen=steven=steve thomas=tom=tommy
    timothy=tim tyler victor=viktor vincent walter wayne william=bill=billy

    abigail adriana alexandra alice alicia amanda amelia amy andrea angela ann=anne=anna=ana=annie
    antonia barbara brenda carla carmen carol=carole caroline=carolyn=carolina charlotte chloe
    catherine=katherine=kathryn=kathleen=kate=katie=kathy=cathy christine=christina=kristina
    claire=clare clara claudia cynthia=cindy daniela=daniella danielle deborah=debra=debbie denise
    diana=diane donna dorothy elena elizabeth=elisabeth=liz=beth=betty ella ellen emily emma
    erica=erika eva fatima fernanda fiona frances francesca gabriela=gabriella hannah=hanna heather
    helen irene isabel=isabelle=isabella jane janet janice jennifer=jenny=jen jessica joan
    joanna=joanne=johanna josephine joyce judith=judy julia=julie juliana karen=karin kimberly laura
    lauren linda lisa louise=louisa lucy margaret=maggie=peggy martha=marta martina mary=maria=marie
    megan melissa mia michaela michelle monica=monika nancy natalie=natalia nicole olivia pamela
    patricia paula pauline petra rachel rebecca=becky roberta ruth samantha sandra sarah=sara sharon
    simone sophia=sofia=sophie stephanie susan=sue teresa=theresa victoria
"""
