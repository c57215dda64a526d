"""A user's own detector, which the command loads by its name."""

import re

from maskagent import Finding


def drugs(text):
    if "poison" in text:
        raise KeyError(text)
    return [Finding("DRUG", *found.span()) for found in re.finditer("zolpidem", text)]
