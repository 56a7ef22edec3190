"""The log: its lines, the hashes and the seed behind them, and the positions that it folds into."""
