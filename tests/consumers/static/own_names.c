/* Names that the library also uses inside. */
int judge, gather, report;
