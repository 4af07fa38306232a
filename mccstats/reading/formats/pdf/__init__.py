"""The tables of a PDF, from the places of its characters and rules.

`find` opens the file, and takes each page through `characters` and `lines`. `page` pairs its `captions` with its
`regions`, and `grid` cuts each region by way of `phrases`, `headings` and `body`. `tolerances` has the distances.
"""
