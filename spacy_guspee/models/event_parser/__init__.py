"""Event extraction as dependency parsing (McClosky, Surdeanu and Manning, 2011).

trees -> anchors -> scored arcs -> k-best graphs -> reranker -> events
"""
