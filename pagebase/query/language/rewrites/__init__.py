"""The tree-to-tree rules that every query passes through before an engine sees it."""
