(: The projects of both sites, oldest first. :)
for $project in (pb:view("university"), pb:view("institute"))
order by $project?start
return $project
