"""`Triple`, `Slot` and their storage on a `Doc`."""

from .record import STATUSES, Ranges, Record
from .slot import Slot
from .storage import read_triples, write_records
from .triple import Triple

__all__ = ["STATUSES", "Ranges", "Record", "Slot", "Triple", "read_triples", "write_records"]
