"""Data sets by name or number: the KEEL suites, UCI and OpenML, and the recorded scores."""
