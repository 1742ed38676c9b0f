"""Which residues of its Theme a modification is made at."""
