"""Integer tag sets that a key's name identifies, for exports that have lost the names."""

# Ding et al. (2021), in the order of the Hub data set DFKI-SLT/few-nerd.
_FEW_NERD = {
    "art": "broadcastprogram film music other painting writtenart",
    "building": "airport hospital hotel library other restaurant sportsfacility theater",
    "event": "attack/battle/war/militaryconflict disaster election other protest sportsevent",
    "location": "GPE bodiesofwater island mountain other park road/railway/highway/transit",
    "organization": "company education government/governmentagency media/newspaper other politicalparty "
    "religion showorganization sportsleague sportsteam",
    "other": "astronomything award biologything chemicalthing currency disease educationaldegree "
    "god language law livingthing medical",
    "person": "actor artist/author athlete director other politician scholar soldier",
    "product": "airplane car food game other ship software train weapon",
}

PUBLISHED_TAG_SETS = {
    "fine_ner_tags": (
        "O",
        *(f"{kind}-{fine}" for kind, fines in _FEW_NERD.items() for fine in fines.split()),
    ),
}
