"""Finding earlier translations and glossary terms for a source."""
