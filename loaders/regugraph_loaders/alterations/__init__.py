"""cBioPortal's mutations and copy numbers, and the files that say which genes were profiled."""
