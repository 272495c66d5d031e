"""The tables of coding. docs/coding.md explains each column."""
