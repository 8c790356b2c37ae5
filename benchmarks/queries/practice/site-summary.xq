(: A one-record overview of the whole collection. :)
let $pages := collection('pages')
return
  <summary pages="{count($pages)}">
    <links internal="{count($pages//a[@href][not(contains(@href, '://'))])}" external="{count($pages//a[contains(@href, '://')])}"/>
    <tables>{count($pages//table)}</tables>
    <samples mean-length="{round(avg($pages//pre/string-length()))}">{count($pages//pre)}</samples>
    <drawings>{count($pages//*:svg)}</drawings>
  </summary>
