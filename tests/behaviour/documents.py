"""Invented documents, so that no verdict can come from what a model remembers."""

import random

from veridic_core.verdicts import Source

REPORT = Source(
    id="report",
    title="Halvorsen Freight annual report",
    text="""# Halvorsen Freight annual report

Halvorsen Freight is a shipping company based in Bergen. It was founded in 1987 by Ingrid Halvorsen.

## Results

Revenue rose to $48.7 million in 2023. The company employs 1,240 people.
The board approved the merger with Tidewater Lines on 14 March 2023.

## Fleet

| Ship | Built | Capacity |
|---|---|---|
| Nordlys | 2009 | 4,200 containers |
| Havbris | 2016 | 6,800 containers |
""",
)
LEAFLET = Source(
    id="leaflet",
    title="Zelvarin patient leaflet",
    text="""Zelvarin is a medicine that lowers blood pressure.
The usual adult dose of Zelvarin is 25 mg once a day.
Zelvarin is not safe during pregnancy. In a trial led by Dr. Amara Okoye, 62% of patients improved.

Common side effects include:
- dizziness
- a dry cough
""",
)
MANUAL = Source(
    id="manual",
    title="Corvid T4 drone manual",
    text="""## Battery

The Corvid T4 flies for **38 minutes** on one charge. It weighs 1.9 kg.

## Limits

The Corvid T4 operates between -10 and 40 degrees Celsius. The Corvid T4 is *not* waterproof.
""",
)
POLICY = Source(
    id="policy",
    title="Leave policy",
    text="""Full-time employees receive 26 days of paid leave each year.
Contractors do not receive paid leave.
Requests for leave must be approved by a line manager. The policy took effect on 1 July 2021.
""",
)
EVERY = (REPORT, LEAFLET, MANUAL, POLICY)

_WHO = ("The caretaker", "A visiting auditor", "The night shift", "The archive team", "A local supplier")
_DID = ("inspected", "repainted", "catalogued", "measured", "photographed", "cleaned", "moved")
_WHAT = ("the east stairwell", "the spare chairs", "the boiler room", "the garden shed", "the old ledgers")
_WHEN = ("before lunch", "on a wet Tuesday", "during the quiet week", "after the inspection", "in spring")


def filler(characters, seed=0):
    """Paragraphs that bear on none of the documents."""
    choose = random.Random(seed).choice
    sentences, size = [], 0
    while size < characters:
        gap = " " if len(sentences) % 5 < 4 else "\n\n"
        sentences.append(f"{choose(_WHO)} {choose(_DID)} {choose(_WHAT)} {choose(_WHEN)}.{gap}")
        size += len(sentences[-1])
    return "".join(sentences).rstrip() + "\n\n"
