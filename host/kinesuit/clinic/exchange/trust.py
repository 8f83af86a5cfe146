"""Whose word a file is. A player's first key is taken as it comes, and any other once it has been shown."""

from dataclasses import dataclass
from datetime import date

from kinesuit.clinic.exchange.parcel import Parcel
from kinesuit.clinic.programme import HERE, PLAYER, UNSIGNED, in_force, limits_on
from kinesuit.clinic.store import Player, Store
from kinesuit.clinic.store.keys import TrustedKey, code_of
from kinesuit.clinic.wording import write_ranges
from kinesuit.coach.limits import tightest
from kinesuit.errors import KinesuitError


@dataclass(frozen=True)
class Consent:
    """What the user has agreed to, by the codes of keys."""

    trust: str = ""
    instead_of: str = ""
    """The clinic's key that it replaces. Without one, it is a further clinic's."""


class UntrustedError(KinesuitError):
    """Nothing was imported. A screen can show `reason`, and offer each of `choices` by its words."""

    def __init__(self, reason: str, choices: dict[str, Consent]) -> None:
        self.reason, self.choices = reason, choices
        ways = (
            f"\n  {words}: add --trust {c.trust}" + f" --instead-of {c.instead_of}" * bool(c.instead_of)
            for words, c in choices.items()
        )
        super().__init__(f"{reason} Nothing was imported.{''.join(ways)}")


def code_on(parcel: Parcel) -> str:
    return code_of(parcel.sender) if parcel.sender else UNSIGNED


def clinic_with(store: Store, player: Player, code: str) -> TrustedKey:
    clinics = store.keys.clinics(player)
    if found := next((clinic for clinic in clinics if _same(code, clinic.code)), None):
        return found
    known = ", ".join(clinic.code for clinic in clinics) or "none"
    raise KinesuitError(f"{player.name} has no clinic whose key is {code!r:.60}. They have: {known}.")


def accept_history(store: Store, player: Player, parcel: Parcel, consent: Consent) -> bool:
    """Returns whether its key is new here."""
    known, code = [key for key in store.keys.of(player) if key.author == PLAYER], code_on(parcel)
    if parcel.sender in {key.key for key in known}:
        return False
    if known and not _same(consent.trust, code):
        what = (
            f"is signed with a new key, {code}. That happens after a reinstall, on another computer, or if "
            "someone else wrote it. Ask them which key `kinesuit history export` showed."
            if parcel.sender
            else "is unsigned, so anyone could have written or changed it. Ask for a new one."
        )
        reason = f"{player.name}'s histories have come with the key {known[-1].code}, and this one {what}"
        raise UntrustedError(reason, {"If it is theirs": Consent(code)})
    if parcel.sender:
        store.keys.trust(player, parcel.sender, PLAYER)
    return bool(parcel.sender)


def accept_programme(
    store: Store, player: Player, parcel: Parcel, consent: Consent
) -> tuple[TrustedKey, bool]:
    """Returns the clinic that it speaks for, and whether its key is new here."""
    clinics, code = store.keys.clinics(player), code_on(parcel)
    if known := next((clinic for clinic in clinics if clinic.key == parcel.sender), None):
        return known, False
    first = all(key.author == PLAYER for key in store.keys.of(player))
    if not _same(consent.trust, code) and (not first or _overrules_this_computer(store, player, parcel)):
        raise _untrusted(store, player, parcel, clinics)
    if not parcel.sender:  # it continues the programme that it is said to, and changes no key
        named = clinic_with(store, player, consent.instead_of) if consent.instead_of else None
        return named or (clinics[0] if clinics else TrustedKey(b"", UNSIGNED, 0)), False
    if consent.instead_of:
        author = clinic_with(store, player, consent.instead_of).author
    else:  # the first key takes over from the first release's files
        author = UNSIGNED if first and _has_unsigned(store, player) else code
    return store.keys.trust(player, parcel.sender, author), True


def _overrules_this_computer(store: Store, player: Player, parcel: Parcel) -> bool:
    """So a patient cannot send their own programme to the clinic in place of a history."""
    own = [r for r in store.programmes.revisions(player) if r.author == HERE]
    if {r.id for r in parcel.programmes} <= {r.id for r in own} and not parcel.sender:
        return False
    ours, theirs = limits_on(own, date.today()), [r.limits for r in parcel.programmes]
    return store.receipts.was_sent(player) or any(tightest([ours, limits]) != limits for limits in theirs)


def _has_unsigned(store: Store, player: Player) -> bool:
    return any(r.author == UNSIGNED and not r.reported for r in store.programmes.revisions(player))


def _untrusted(store: Store, player: Player, parcel: Parcel, clinics: list[TrustedKey]) -> UntrustedError:
    code, today = code_on(parcel), date.today()
    if not parcel.sender:
        reason = "This programme is unsigned, so anyone could have written or changed it. Ask for a new one."
    elif parcel.sender in {key.key for key in store.keys.of(player) if key.author != PLAYER}:
        reason = f"This programme is signed with {code}, a key that {player.name} has given up."
    elif parcel.sender in {key.key for key in store.keys.of(player)}:
        reason = f"This programme was made on {player.name}'s own computer, whose key is {code}."
    else:
        reason = (
            f"This programme is signed with a new key, {code}. Whoever holds it could change {player.name}'s "
            "limits and read their histories. Ask the clinician which key `kinesuit programme export` showed."
        )
    now, then = store.programmes.limits(player), limits_on(parcel.programmes, today)
    reason += f" Limits now: {write_ranges(now) or 'none'}. In the file: {write_ranges(then) or 'none'}."
    names = {r.author: r.clinician for r in in_force(store.programmes.revisions(player), today)}
    choices = {
        f"If it takes over from {names.get(c.author) or 'the clinic'} ({c.code})": Consent(code, c.code)
        for c in clinics
    }
    if parcel.sender or not clinics:
        choices["If it is a further clinic's" if clinics else "To follow it all the same"] = Consent(code)
    return UntrustedError(reason, choices)


def _same(typed: str, code: str) -> bool:
    return [*filter(str.isalnum, typed.upper())] == [*filter(str.isalnum, code.upper())]
