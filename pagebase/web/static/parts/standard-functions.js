// The functions of XPath 3.1 that the editor offers, the commonest first.
export const STANDARD_FUNCTIONS = `
  count string contains concat normalize-space not exists empty distinct-values starts-with ends-with
  matches replace tokenize string-join substring substring-before substring-after string-length
  lower-case upper-case number sum avg min max head tail last position abs adjust-date-to-timezone
  adjust-dateTime-to-timezone adjust-time-to-timezone analyze-string apply boolean ceiling
  codepoint-equal codepoints-to-string compare contains-token current-date current-dateTime current-time
  data dateTime day-from-date day-from-dateTime days-from-duration deep-equal element-with-id
  encode-for-uri error escape-html-uri exactly-one false filter floor fold-left fold-right for-each
  for-each-pair format-date format-dateTime format-integer format-number format-time function-arity
  function-lookup function-name generate-id has-children hours-from-dateTime hours-from-duration
  hours-from-time id implicit-timezone in-scope-prefixes index-of innermost insert-before iri-to-uri
  json-doc json-to-xml lang local-name local-name-from-QName minutes-from-dateTime minutes-from-duration
  minutes-from-time month-from-date month-from-dateTime months-from-duration name namespace-uri
  namespace-uri-for-prefix namespace-uri-from-QName node-name normalize-unicode one-or-more outermost
  parse-ietf-date parse-json parse-xml parse-xml-fragment path prefix-from-QName QName
  random-number-generator remove resolve-QName resolve-uri reverse root round round-half-to-even
  seconds-from-dateTime seconds-from-duration seconds-from-time serialize sort string-to-codepoints
  subsequence timezone-from-date timezone-from-dateTime timezone-from-time trace translate true unordered
  xml-to-json year-from-date year-from-dateTime years-from-duration zero-or-one map:contains map:entry
  map:find map:for-each map:get map:keys map:merge map:put map:remove map:size array:append array:filter
  array:flatten array:fold-left array:fold-right array:for-each array:for-each-pair array:get array:head
  array:insert-before array:join array:put array:remove array:reverse array:size array:sort
  array:subarray array:tail math:acos math:asin math:atan math:atan2 math:cos math:exp math:exp10
  math:log math:log10 math:pi math:pow math:sin math:sqrt math:tan xs:boolean xs:date xs:dateTime
  xs:dayTimeDuration xs:decimal xs:double xs:duration xs:integer xs:string xs:time`
  .trim()
  .split(/\s+/);
