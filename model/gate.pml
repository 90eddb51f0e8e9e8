/*
 * One direction of a paired connection, on sequentially consistent memory: a
 * writer, a reader, a selector as the second waiter, and a world in which
 * either end retires the gate or TCP is reset at any moment. The writer may turn
 * to TCP, or withdraw what is unread and send it again, at any moment too.
 *
 * Checks that bytes arrive once and in order, that a clean end of stream comes
 * last, that a reset leaves an exact prefix, and that nobody sleeps on bytes
 * that only the ring holds. Each BREAK_* symbol drops one rule and must give an
 * error; model/check runs them all.
 */
#define BYTES 3
#define CAPACITY 2

mtype = { SHUT, INVITED, OPEN, SEALED, RETIRED };

/* Shared memory. State and tail are one word. */
mtype state = SHUT;
byte tail, head;
byte mark;                /* TCP bytes that precede the ring's */
byte tcpCount;            /* published after the kernel has taken them */
byte ring[CAPACITY];
bool withdrawn;           /* one word with the head */

/* The kernel. */
chan tcp = [2] of { byte };
bool fin, reset;

/* The reading process. Its lock is the doorkeeper's monitor. */
byte got;                 /* bytes read from TCP */
byte inKernel;            /* waiters that keep the gate shut */
bool locked, selectorAsleep, readerDone;

#define kernel_ready (nempty(tcp) || fin || reset)

inline lock() { atomic { !locked -> locked = true } }

inline load_gate() { atomic { s = state; t = tail } }

inline cas_gate(newState, newTail) {
  atomic {
    won = (state == s && tail == t);
    if :: won -> state = newState; tail = newTail :: else fi
  }
}

inline invite() {
#ifndef BREAK_LOCK
  lock();
#endif
  if
  :: inKernel == 0 ->
     atomic {
       if
       :: tail == head && (state == SHUT || state == SEALED) -> state = INVITED
#ifdef BREAK_RETIRED_IS_FINAL
       :: tail == head && state == RETIRED -> state = INVITED
#endif
       :: else
       fi
     }
  :: else
  fi;
#ifndef BREAK_LOCK
  locked = false
#endif
}

/* Sets won if the caller may go into the kernel. */
inline shut() {
  lock();
  atomic {
    won = (tail == head);
#ifndef BREAK_SHUT
    if :: won && state != RETIRED -> state = SHUT :: else fi
#endif
  };
  if :: won -> inKernel++ :: else fi;
  locked = false
}

/* After a reset the kernel may still have taken a byte that never arrives. */
inline send() {
  atomic { if :: !reset && nfull(tcp) -> tcp ! next :: reset fi; next++ }
}

/* The bytes are then sent again, as the gate is retired. */
inline withdraw() {
#ifndef BREAK_WITHDRAW_RETIRES
  state = RETIRED;
#endif
  atomic { won = (tail > head); if :: won -> withdrawn = true; next = next - (tail - head) :: else fi };
  if :: won -> tail = head :: else fi;
  won = false
}

active proctype writer() {
  byte next, sent, t; mtype s; bool won, urgent;
  do
  :: next == BYTES -> fin = true; break
#ifdef BREAK_WITHDRAW_LAST
  :: !urgent && !withdrawn -> withdraw()
#else
  :: !urgent && !withdrawn && sent == mark -> withdraw()
#endif
  :: next < BYTES ->
     load_gate();
     if
     :: s == SHUT || s == SEALED || s == RETIRED -> send(); sent++; tcpCount = sent
#ifdef BREAK_PASS
     :: s == OPEN -> send(); sent++
#endif
     :: s != OPEN -> send(); sent++                  /* in TCP mode: counted, but not published */
     :: s == OPEN || s == INVITED -> cas_gate(SEALED, t)   /* contact is due, full, or a file is next */
     :: state = RETIRED; urgent = true; send()       /* an urgent byte: never counted */
     :: (s == INVITED || s == OPEN) && t - head < CAPACITY ->
        ring[t % CAPACITY] = next;
        if :: s == INVITED -> mark = sent :: else fi;
        cas_gate(OPEN, t + 1);
        if :: won -> next++ :: else fi
     fi;
     atomic { t = 0; s = 0; won = false }
  od
}

inline deliver() { assert(b == expected); expected++; b = 0 }

inline read_tcp() {
  if
  :: atomic { nempty(tcp) -> tcp ? b; deliver() }; got++
  :: empty(tcp) && reset ->
#ifdef BREAK_GAP
     if :: got < mark -> got = mark :: else -> readerDone = true fi
#else
     readerDone = true
#endif
  :: atomic { empty(tcp) && fin && !reset -> assert(expected == BYTES); readerDone = true }
  fi
}

active proctype reader() {
  byte expected, announced, b, t; mtype s; bool won;
  do
  :: readerDone -> break
  :: else ->
#ifdef BREAK_COUNT_FIRST
     load_gate(); announced = tcpCount;
#else
     announced = tcpCount; load_gate();
#endif
     if
     :: t > head ->
        if
#ifndef BREAK_MARK
        :: got < mark -> read_tcp()                  /* may sleep with the gate open */
#endif
        :: else ->
           b = ring[head % CAPACITY];
           atomic {
#ifdef BREAK_RELEASE
             deliver(); head++
#else
             if :: !withdrawn -> deliver(); head++ :: else -> b = 0; tail = head fi
#endif
           }
        fi
     :: t == head && s != RETIRED && got < announced -> read_tcp()
     :: t == head -> invite()
     :: t == head ->                                 /* a read without a bound, or in TCP mode */
        shut();
        if
        :: won ->
#ifdef BREAK_COUNT_READERS
           inKernel--; read_tcp()
#else
           if :: read_tcp() :: skip /* it would block */ fi; inKernel--
#endif
        :: else
        fi
     fi;
     atomic { announced = 0; t = 0; s = 0; won = false }
  od
}

/* It reads nothing itself, and the reader may empty the kernel before it wakes. */
active proctype selector() {
  bool won;
  do
  :: readerDone -> break
  :: invite()
  :: shut();
     if
     :: won -> selectorAsleep = true; kernel_ready; selectorAsleep = false; inKernel--; won = false
#ifdef BREAK_NAP
     :: !won && got < mark -> selectorAsleep = true; kernel_ready; selectorAsleep = false
#endif
     :: else
     fi
  od
}

active proctype world() {
end:
  do
  :: atomic { state != RETIRED -> state = RETIRED }  /* shutdown or close, at either end */
  :: atomic { state == OPEN || state == INVITED -> state = SEALED }  /* a reader, before it sleeps */
  :: atomic { !reset -> reset = true }
  :: atomic { selectorAsleep && tail > head && empty(tcp) && !reset -> assert(false) }
  od
}
