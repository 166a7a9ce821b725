"""Words as types: what they occur with."""
