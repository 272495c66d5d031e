"""The editing socket: a pure state machine and its shell."""
