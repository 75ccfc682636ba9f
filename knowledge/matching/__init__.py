"""From a report to findings, through the cases and the fallback behind them."""
