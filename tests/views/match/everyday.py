"""Everyday names, model-labelled: pairs that are one thing, and pairs that only look so."""

import random


def _pairs(text):
    return [tuple(map(str.strip, pair.split("|"))) for pair in text.split(";")]


SAME = {
    "countries": _pairs(
        """Côte d'Ivoire|Cote d Ivoire; Korea, South|South Korea; Viet Nam|Vietnam;
        Bosnia & Herzegovina|Bosnia and Herzegovina; The Bahamas|Bahamas; Saint Lucia|St. Lucia;
        Iran|Iran (Islamic Republic of); Moldova|Republic of Moldova; Kingdom of Spain|Spain;
        UAE|United Arab Emirates; Timor-Leste|Timor Leste;
        United States|United States of America; Tanzania|United Republic of Tanzania"""
    ),
    "companies": _pairs(
        """Toyota|Toyota Motor Corporation; Cisco|Cisco Systems, Inc.; Amazon|Amazon.com Inc;
        Meta|Meta Platforms; Goldman Sachs|The Goldman Sachs Group; Exxon Mobil|ExxonMobil;
        IBM|International Business Machines Corp.; AMD|Advanced Micro Devices;
        Verizon|Verizon Communications; McDonald's|McDonalds Corp; Arsenal|Arsenal FC;
        MIT|Massachusetts Institute of Technology; JP Morgan Chase|JPMorgan Chase & Co."""
    ),
    "people": _pairs(
        """Okafor, Chidi|Chidi Okafor; Dr. Priya Nair|Priya Nair;
        Laura Bianchi|Laura Maria Bianchi; José Peña|Jose Pena;
        Ruth Kowalski|Ruth Kowalsky"""
    ),
    "products": _pairs(
        """AirPods Max|Apple AirPods Max; Samsung Galaxy A55|Galaxy A55;
        Dyson V15 Detect|Dyson V15 Detect Cordless Vacuum; Darjeeling Gold|Darjeeling Gold Tea;
        Nutella 750g|Nutella Hazelnut Spread 750 g; Sonos Roam|Sonos Roam Portable Speaker;
        Logitech MX Master 3S|Logitech MX Master 3S Wireless Mouse"""
    ),
}
DIFFERENT = {
    "countries": _pairs(
        """Guinea|Guinea-Bissau; Niger|Nigeria; Samoa|American Samoa; Dominica|Dominican Republic;
        Republic of the Congo|Democratic Republic of the Congo; Austria|Australia;
        Slovakia|Slovenia; Virgin Islands|British Virgin Islands; Georgia|South Georgia;
        Mexico|Mexico City; Jersey|New Jersey; Iceland|Ireland; Mali|Malawi; Kansas|Arkansas;
        India|Indiana; Mauritius|Mauritania"""
    ),
    "companies": _pairs(
        """Siemens|Siemens Energy; Hewlett-Packard|Hewlett Packard Enterprise; Uber|Uber Eats;
        Samsung Electronics|Samsung Heavy Industries; Deutsche Bank|Deutsche Bahn;
        Delta Air Lines|Delta Electronics; General Electric|General Electric Healthcare;
        Apple Inc.|Apple Hospitality REIT; Volvo|Volvo Cars; Bank of Ireland|Bank of Iceland;
        University of Michigan|Michigan State University; Fresenius|Fresenius Medical Care;
        Philip Morris International|Philip Morris USA; Gap|Great Atlantic Petroleum;
        American Airlines|American Express; Manchester United|Manchester City"""
    ),
    "people": _pairs(
        """John Smith|Jane Smith; Mark Ellison|Mary Ellison; Joan Prescott|John Prescott;
        Jason Whitfield|Mason Whitfield; Daniel Okonkwo|Danielle Okonkwo; Wei Zhang|Lei Zhang;
        Eric Lindgren|Erica Lindgren; Ana García López|Eva García López; Tim Yardley|Tom Yardley;
        Peter A. Novak|Peter B. Novak; Oluwaseun Adeyemi|Babatunde Adeyemi;
        Alexander Petrov|Alexandra Petrov; Margaret Hall|Margaret Hill; J. Thorne|K. Thorne"""
    ),
    "products": _pairs(
        """iPad Air 11-inch|iPad Air 13-inch; Coca-Cola 330ml|Coca-Cola 1.5L; Milk|Almond Milk;
        MacBook Air M2|MacBook Air M3; Pampers Size 3|Pampers Size 4; Xbox Series X|Xbox Series S;
        Kindle 16GB|Kindle Paperwhite 16GB; Echo Dot|Echo Show; Pepsi|Pepsi Cherry;
        LG OLED55C3|LG OLED65C3; Bosch SMS4HVI33E|Bosch SMS6ZCI49E; Fitbit Versa|Fitbit Versa 4;
        Sony WH-1000XM4|Sony WH-1000XM5; Galaxy Z Fold 5|Galaxy Z Flip 5; Canon EOS R6|Canon EOS R8;
        Heinz Ketchup 500ml|Heinz Mayonnaise 500ml; SanDisk Extreme 1TB|SanDisk Extreme 500GB;
        Colgate Total 75ml|Colgate Total 75ml 3 pack; Sony WF-C700N|Sony WH-CH720N"""
    ),
}

_GIVEN = """James Robert Michael David William Richard Joseph Thomas Linda Susan Karen Nancy Lisa
    Betty Sandra Ashley Emily Donna Kenji Aarav Ngozi Thandiwe Dmitri Ingrid Mateo Yusuf Leilani
    Siobhan Tariq Zofia Bjorn Amara Hamid Noor Pavel Rania Sunil Keiko Femi Oksana"""
_FAMILY = """Johnson Williams Brown Jones Miller Davis Rodriguez Martinez Hernandez Wilson Anderson
    Taylor Moore Jackson Thompson Harris Sanchez Clark Ramirez Lewis Robinson Walker Young Allen
    Wright Scott Torres Nguyen Flores Adams Nelson Baker Rivera Campbell Mitchell Carter Tanaka
    Kaplan Osei Haddad Ivanov Costa Singh Yilmaz Dubois Fischer Larsen Moreau Rossi Schneider"""


def people(count):
    """All different, though each shares both of its names with many."""
    names = [(given, family) for given in _GIVEN.split() for family in _FAMILY.split()]
    return random.Random(1).sample(names, count)
