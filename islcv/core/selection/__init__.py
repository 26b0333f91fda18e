"""Choose among models by cross-validation, assess the choice, and ask what more rows would buy."""
