"""From files, tables and arrays to datasets: which column is the class, the subject or no feature at all."""
