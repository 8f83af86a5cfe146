"""The files that carry a history to the clinician and a programme back."""

from kinesuit.clinic.exchange.exporting import export_history, export_programme, own_code
from kinesuit.clinic.exchange.importing import Imported, import_file
from kinesuit.clinic.exchange.parcel import SUFFIX
from kinesuit.clinic.exchange.trust import Consent, UntrustedError

__all__ = [
    "SUFFIX",
    "Consent",
    "Imported",
    "UntrustedError",
    "export_history",
    "export_programme",
    "import_file",
    "own_code",
]
