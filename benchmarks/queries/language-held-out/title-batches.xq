(: Titles in batches of 500. :)
for tumbling window $batch in collection('pages')/html/head/title
  start at $start when $start mod 500 eq 1
return <batch from="{$start}" size="{count($batch)}" longest="{max($batch ! string-length())}"/>
