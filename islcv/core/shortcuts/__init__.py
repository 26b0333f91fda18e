"""The numbers of refitting, sooner. A shortcut declines what it cannot vouch for."""
