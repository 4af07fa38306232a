"""The numbers of Tables 5 and 6 in Boughorbel, Jarray and El-Anbari (2017), PLOS ONE 12(6), e0177678."""
