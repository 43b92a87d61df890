"""Analysis of match results: metrics, targets, reports and comparisons."""
