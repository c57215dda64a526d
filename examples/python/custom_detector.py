"""Teaches the redactor a pattern, and hands it what a detector of your own has found."""

import re

from maskagent import Finding, Redactor

MEDICINES = re.compile(r"\b(insulin|warfarin|sertraline)\b", re.IGNORECASE)


def medicines(text: str) -> list[Finding]:
    """Any model or word list can stand here."""
    return [Finding("MEDICINE", *match.span()) for match in MEDICINES.finditer(text)]


redactor = Redactor(patterns={"CUSTOMER_ID": r"CUST-\d{4}-\d{4}"})
text = "Ann Keller (CUST-2041-7733) takes warfarin."
masked = redactor.mask(text, medicines(text))
print(masked)
print(redactor.restore(masked))
