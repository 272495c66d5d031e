"""The only code that runs CTranslate2, and the scheduler that shares it out."""
