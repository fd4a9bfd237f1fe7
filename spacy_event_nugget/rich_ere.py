"""The Rich ERE label inventory."""

_SUBTYPES = {
    "Business": "Start-Org End-Org Merge-Org Declare-Bankruptcy",
    "Conflict": "Attack Demonstrate",
    "Contact": "Broadcast Contact Correspondence Meet",
    "Justice": "Acquit Appeal Arrest-Jail Charge-Indict Convict Execute Extradite Fine Pardon "
    "Release-Parole Sentence Sue Trial-Hearing",
    "Life": "Be-Born Die Divorce Injure Marry",
    "Manufacture": "Artifact",
    "Movement": "Transport-Artifact Transport-Person",
    "Personnel": "Elect End-Position Nominate Start-Position",
    "Transaction": "Transaction Transfer-Money Transfer-Ownership",
}

TYPES = tuple(f"{coarse}.{subtype}" for coarse, names in _SUBTYPES.items() for subtype in names.split())
REALIS_VALUES = ("Actual", "Generic", "Other")
