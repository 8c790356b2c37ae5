(: Records from a table inside nested layout tables.

   Pick the table by its own header cell. With .//th, the layout tables around it would match too.
   pb:table repeats a cell that spans rows, so every course gets its term. :)
for $row in pb:table(collection()//table[*/tr/th = "Course"])
return map {
  "term": string($row/cell[@name = "Term"]),
  "course": string($row/cell[@name = "Course"]),
  "credits": pb:number($row/cell[@name = "Credits"])
}
