"""The screens of a run, which is one playthrough of a pack's campaign."""
