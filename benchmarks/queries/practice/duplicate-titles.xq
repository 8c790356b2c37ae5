(: SEO audit: titles that several pages share. :)
for $title in collection('pages')/html/head/title
group by $text := normalize-space($title)
where count($title) > 1
order by count($title) descending, $text
return <duplicate pages="{count($title)}">{$text}</duplicate>
