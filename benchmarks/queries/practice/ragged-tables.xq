(: Data quality: tables without spans whose rows differ in length. :)
for $table in collection('pages')//table[not(.//@colspan | .//@rowspan)]
let $widths := $table/*/tr/count(td | th)
where min($widths) != max($widths)
return <table page="{root($table)/html/head/title}" rows="{count($widths)}" narrowest="{min($widths)}" widest="{max($widths)}"/>
