(: Data quality: tables with a header whose rows differ in their number of cells. :)
for $table in collection('pages')//table[not(.//@rowspan)][not(starts-with(@summary, 'Navigation'))]
let $widths := $table/*/tr/count(td | th)
where $table//th and min($widths) != max($widths)
return <table page="{root($table)/html/head/title}" rows="{count($widths)}" narrowest="{min($widths)}" widest="{max($widths)}"/>
