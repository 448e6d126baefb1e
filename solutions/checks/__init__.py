"""The checks of the sheets. docs/writing.md says how to write one."""
