"""From result files to statistics, tables and the HTML report."""
