"""The games that come with eventcore. Each is pure rules, and all share one file layout."""
