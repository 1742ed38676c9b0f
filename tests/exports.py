"""Invented papers, laid out as PubMed, PMC and reference managers export them."""

MEDLINE = """
PMID- 21
OWN - NLM
DP  - 2019 Dec-2020 Jan
TI  - A title that runs over
      two lines.
AB  - BACKGROUND AND AIMS: We studied TNF RESULTS: IL-6 induces 
      SOCS3 (ref: none). MAIN CONCLUSIONS: It does.
CI  - Copyright 2020.
AD  - An institute.
SO  - J Test. 2019;1:1.

PMID- 22
DP  - 2001
TI  - A retracted paper.
PT  - Retracted Publication
RIN - J Test. 2002;2:1. PMID: 29
SO  - J Test. 2001;1:1.

PMID- 23
DP  - 2024
BTI - A Book
OAB - Un texte.
OABL- fre
OAB - A text.
OABL- eng

PMID- 24
DP  - 2005
TT  - Ein Titel.
SO  - J Test. 2005;1:1.
"""  # noqa: W291

ABSTRACTS = """1. J Test Res (Phila). 2019 Dec-2020 Jan;1(1):1-9. doi: 10.0000/a.1. Epub 2018 
Nov 3.

A title that runs over 
two lines.

[Article in German]

van der Author AB(1)(2), Writer C Jr(2); Study group for the tests.

Collaborators: Helper D, Helper E.

Author information:
(1)An institute.
(2)Another.

Erratum in
    J Test. 2020 Feb;2(1):9.

Comment on
    J Test. 2018;1:1.

BACKGROUND AND AIMS: We studied TNF
RESULTS: IL-6 induces 
SOCS3 (ref: none).
MAIN CONCLUSIONS: It does.

Publisher: Ein Text.

This article is protected by copyright. All rights reserved.

DOI: 10.0000/a.1
PMCID: PMC5
PMID: 21 [Indexed for MEDLINE]

Conflict of interest statement: None.

The authors sell IL-6.


2. J Test. 2001;1:1.

RETRACTED ARTICLE

A retracted paper.

[No authors listed]

Retraction in
    J Test. 2002;2:1.

PMID: 22


3. A Book

Author A(1).

In: Books [Internet]. A Town (FL): A Publisher; 2024 Jan–.
2023 Aug 8.

A text.

Copyright © 2024, A Publisher.

PMID: 23


4. J Test. 2005 May 3. doi: 10.0000/a.4. Online ahead of print.

Ein Titel.

Author A.

DOI: 10.0000/a.4
PMID: 24
"""  # noqa: W291

RIS = """Provider: A Provider
Content: text/plain; charset="UTF-8"

TY  - JOUR
TI  - A title that runs over
two lines.
AB  - BACKGROUND AND AIMS: We studied <i>TNF</i> RESULTS: IL-6 induces
SOCS3<sup>4</sup> (ref: none). MAIN CONCLUSIONS: It does.
PY  - 2019/12//
AN  - 21
DP  - NLM
ER  -

2.
TY  - JOUR
T1  - A retracted paper.
Y1  - 2001
M3  - Journal Article, Retracted Publication
UR  - http://europepmc.org/abstract/MED/22
ER  -

TY  - BOOK
TI  - A Book
N2  - <p>A text.</p>
DA  - 2024/01/01
N1  - PMID: 23
ER  -

TY  - JOUR
TI  - Ein Titel.
PY  - 2005
L2  - https://pubmed.ncbi.nlm.nih.gov/24/
ER  -
"""

EXPORTS = {"a.nbib": MEDLINE, "a.txt": ABSTRACTS, "a.ris": RIS}

JATS = """<article article-type="research-article"><front><article-meta>
<article-id pub-id-type="pmc">5</article-id><article-id pub-id-type="pmid">21</article-id>
<article-id pub-id-type="doi">10.0000/a.1</article-id>
<title-group><article-title>A <italic>title</italic></article-title></title-group>
<pub-date pub-type="pmc-release"><year>2022</year></pub-date>
<pub-date pub-type="epub"><year>2020</year></pub-date>
<abstract><sec><title>Results</title><p>In short.</p></sec></abstract>
</article-meta></front>
<body><p>Untitled.</p>
<sec><label>2.</label><title>Materials and Methods</title>
  <sec><title>Background strains</title><p>Before<!-- a note --> a list:<list><list-item>
  <p>An item.</p></list-item></list>and after.</p></sec></sec>
<sec sec-type="results"><title>What we saw</title><p>It binds.<fig><label>Figure 1</label>
  <caption><p>A caption.</p></caption></fig></p>
  <table-wrap><caption><p>A table.</p></caption><table><tr><td><p>Cell</p></td></tr></table>
  </table-wrap></sec>
<sec><title>4. References</title><p>A cited title.</p></sec></body>
<back><ack><p>Thanks.</p></ack><app-group><app><p>More.</p></app></app-group>
<ref-list><ref><mixed-citation>A cited title.</mixed-citation></ref></ref-list></back>
<sub-article><body><p>A review.</p></body></sub-article></article>
"""
