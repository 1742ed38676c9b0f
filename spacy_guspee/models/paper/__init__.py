"""The generative tree HMM of Parikh, Poon and Toutanova (2015)."""
