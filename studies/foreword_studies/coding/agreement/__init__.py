"""How far coders agree. All but `running` is for the child process."""
