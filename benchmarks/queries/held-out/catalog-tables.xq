(: Every row of PostgreSQL's captioned tables, with named cells. :)
for $table in collection('pages')//div[@class = 'table-contents']/table
return <table caption="{$table/@summary}">{pb:table($table)}</table>
