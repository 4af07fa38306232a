"""The tables in a document that has its text in full: LaTeX, Word, Markdown or plain text."""
