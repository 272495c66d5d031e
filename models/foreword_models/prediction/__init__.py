"""From a caret to candidate words."""
