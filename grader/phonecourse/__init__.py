"""The first course: one lecture on feature engineering and target leakage, on used phones."""
