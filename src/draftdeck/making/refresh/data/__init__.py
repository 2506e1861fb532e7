"""The sources as a ledger of sums by labels and periods, and the formulas that are asked of it."""
