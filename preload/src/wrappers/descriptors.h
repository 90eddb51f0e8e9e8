// For the wrappers that share this work.
#pragma once

// A descriptor is about to be closed in some other way than by close(), or has vanished unseen.
void forget_descriptor(int fd);
void forget_descriptors(unsigned first, unsigned last);

// Follows a call that has returned `alias` as a copy of `fd`, and returns it.
int note_alias(int fd, int alias);
