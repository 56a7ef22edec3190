"""A folder of ordinary logs, each written under its file lock."""
