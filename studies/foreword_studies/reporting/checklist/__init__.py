"""The ConSiDERS checklist. The view `considers` fills it in; here it is shown, and probes run."""
