(: A value found by its label, wherever it stands on the page.

   Find the label, then step to the element after it. That survives reordered fields and works for
   both <dt>Leader<dd>... and <td>Leader:<td>... Another label: --var label=Code :)
declare variable $label external := "Leader";

for $cell in collection()//(dt | th | td)[pb:text(.) = ($label, $label || ":")]
return map {
  "url": pb:url($cell),
  "value": pb:text($cell/following-sibling::*[1])
}
