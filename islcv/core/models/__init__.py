"""Formulas, generalised linear models and scikit-learn estimators, behind one interface."""
