(: Facts from an XBRL report, each with its period and unit.

   XML documents keep their namespaces. Declare a prefix for the URI; it need not be the prefix
   that the document uses. :)
declare namespace x = "http://www.xbrl.org/2003/instance";

for $report in collection()/x:xbrl
for $fact in $report/*[@contextRef and @unitRef]
let $period := $report/x:context[@id = $fact/@contextRef]/x:period
return map {
  "concept": local-name($fact),
  "date": xs:date($period/(x:endDate | x:instant)),
  "value": xs:decimal($fact),
  "unit": substring-after($report/x:unit[@id = $fact/@unitRef]/x:measure, ":")
}
