"""Teaching on purpose: rules that are proposed or trained in, and what to translate first."""
