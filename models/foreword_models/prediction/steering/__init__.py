"""Memory, glossary and form of address, which have a say in the grey text."""
