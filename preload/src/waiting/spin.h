// Whether a thread's wait spins, and how. These are the rules of the adapter's WaitPolicy and
// Spinner, which docs/design.md explains. Each thread has one account.
#pragma once

#include "base/basics.h"

// How long busy rings may keep the kernel's news waiting.
#define KERNEL_CHECK_NANOS (10 * MICROSECOND)

extern _Atomic int64_t spin_saved_nanos;
extern _Atomic int64_t spin_spun_nanos;

// Counts a wait, and begins a spin unless it should go straight to sleep. The caller can wait for
// `most` nanoseconds, and is known to need `extra` beyond the usual.
bool spin_begin(int64_t most, int64_t extra);

// Waits a moment, with no lock held. False once the spin has had its time, or a signal has come.
bool spin_pause(void);

// True now and then: only the kernel knows of a dead peer, or of other descriptors.
bool spin_is_kernel_due(void);

// The spin has saved a sleep if what it waited for came without the kernel.
void spin_end(bool has_saved_sleep);

// When the latest wait began, and how long it has spun.
int64_t spin_start(void);
int64_t spin_elapsed(void);

// A write has found its reader asleep, or spinning.
void spin_note_peer(bool is_asleep);

// A small message took so long to send over TCP.
void spin_note_send(int64_t nanos);

// Books writes that went into the ring without any wait, each of which saved a send.
void spin_credit(uint64_t writes);

// Whether nobody may spin for now.
bool spin_is_resting(void);
