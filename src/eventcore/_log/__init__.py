"""The log: its header and entries, its hash chain, and the positions that it folds into."""
