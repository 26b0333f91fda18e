"""Find each submission's row in the class list. A doubtful match is no match."""

import re
from collections import defaultdict
from collections.abc import Iterable

from islcv.grading.lms.sheets import Person, Sheet, plain
from islcv.grading.submissions.names import BLACKBOARD, BRIGHTSPACE, Sender


class ClassList:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._by_id, self._by_login, self._by_name = (defaultdict(list) for _ in range(3))
        for person in sheet.people:
            self._by_id[person.id.casefold()].append(person)
            for login in {each.casefold() for each in (person.id, *person.logins) if each}:
                self._by_login[login].append(person)
            for name in _spellings(person.name):
                self._by_name[name].append(person)

    def candidates(self, sender: Sender) -> list[Person]:
        """The rows that a sender may be. The system's own number, if it gave one, decides alone."""
        if sender.system == self._sheet.system == BLACKBOARD:
            # Blackboard starts a file's name with the column's title, which may hold a _ too.
            words = sender.prefix.rpartition("_attempt_")[0].split("_")
            title = plain(self._sheet.column.title)
            ends = [n for n in range(1, len(words)) if plain("".join(words[:n])) == title]
            user = "_".join(words[ends[0] :]) if ends else sender.name
            return self._by_id[user.casefold()]
        if sender.system == self._sheet.system != BRIGHTSPACE:  # whose sheet lacks the number
            return self._by_id[sender.id.casefold()]
        # Sakai's folders are "Lee, Ann(alee)".
        logins = [sender.name, *re.findall(r"\((.+)\)$", sender.name)]
        by_login = [person for login in logins for person in self._by_login[login.casefold()]]
        return list(dict.fromkeys([*by_login, *self._by_name[plain(sender.name)]]))


def _spellings(name: str) -> Iterable[str]:
    """A whole name, with the family name first or last."""
    words = name.split(",", 1) if "," in name else name.split()
    return {plain("".join(words[n:] + words[:n])) for n in range(len(words))} - {""}
