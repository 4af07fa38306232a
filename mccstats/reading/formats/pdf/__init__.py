"""The tables of a PDF, from the places of its characters and rules. Distances are in ems unless stated."""
