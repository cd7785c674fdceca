"""The actions of a review, in words."""

from textad.store.review import MARK, NAME, NOTE, THEME, TRUTH, Action
from textad.wording import counted, one_line

_NOUNS = {MARK: "mark", NOTE: "note", TRUTH: "truth file", NAME: "name"}


def noun_of(action: Action) -> str:
    return "line" if action.details.get("lines") else "text"


def _marking(action: Action) -> str:
    details, mark = action.details, action.details.get("value")
    if "document" in details:
        what = one_line(details["document"], 60)
    elif "row" in details and action.size == 1:
        what = f"row {details['row'] + 1:,}"
    elif "row" in details:
        what = f"{counted(action.size, noun_of(action))} (row {details['row'] + 1:,} and those like it)"
    else:
        what = counted(action.size, "text")
    return f"Marked {what} as {mark}" if mark else f"Took the mark off {what}"


def _theme_change(change: str, old: str, new: list[str]) -> str:
    old, names = f"“{one_line(old, 50)}”", " and ".join(f"“{one_line(name, 50)}”" for name in new if name)
    if change == "rename":
        return f"Renamed {old} to {names}" if names else f"Took your name off {old}"
    return f"{'Merged' if change == 'merge' else 'Split'} {old} into {names}"


def action_in_words(action: Action) -> str:
    details, value = action.details, action.details.get("value")
    if details.get("imported"):
        taken = f"Took over {counted(action.size, _NOUNS.get(action.field, 'label'))} from a run of an earlier version"
        return taken + f", in place of {details['replaces']:,} from an older run" * bool(details["replaces"])
    if "tags" in details:
        names = [f"“{one_line(name, 60)}”" for name in details["tags"]]
        return f"{details['words']} {names[0]}" + f" and {len(names) - 1:,} more" * (len(names) > 1)
    if action.field == MARK:
        return _marking(action)
    if action.field == THEME:
        return _theme_change(**details)
    if action.field == NAME:
        return f"Gave the name “{one_line(value, 60)}”" if value else "Took a name off"
    if action.field in (NOTE, TRUTH):
        return f"{'Saved' if value else 'Removed'} the {_NOUNS[action.field]} of {one_line(details['document'], 60)}"
    return f"{'Accepted' if value else 'Took back'} {counted(action.size, 'suggested label')}"
