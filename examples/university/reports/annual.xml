<?xml version="1.0" encoding="UTF-8"?>
<xbrl xmlns="http://www.xbrl.org/2003/instance"
      xmlns:iso4217="http://www.xbrl.org/2003/iso4217"
      xmlns:uni="https://university.example/taxonomy">
  <context id="FY2023">
    <entity><identifier scheme="https://university.example/">EXU</identifier></entity>
    <period><startDate>2023-01-01</startDate><endDate>2023-12-31</endDate></period>
  </context>
  <context id="FY2024">
    <entity><identifier scheme="https://university.example/">EXU</identifier></entity>
    <period><startDate>2024-01-01</startDate><endDate>2024-12-31</endDate></period>
  </context>
  <context id="End2024">
    <entity><identifier scheme="https://university.example/">EXU</identifier></entity>
    <period><instant>2024-12-31</instant></period>
  </context>
  <unit id="euro"><measure>iso4217:EUR</measure></unit>
  <uni:ResearchIncome contextRef="FY2023" unitRef="euro" decimals="0">3250000</uni:ResearchIncome>
  <uni:ResearchIncome contextRef="FY2024" unitRef="euro" decimals="0">4060500</uni:ResearchIncome>
  <uni:Endowment contextRef="End2024" unitRef="euro" decimals="2">18400000.50</uni:Endowment>
</xbrl>
