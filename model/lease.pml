/*
 * One segment, as it passes from connection to connection between a client's
 * process and a server's. Either may drop it at any moment at which it does
 * not use it, and a proposal may be withdrawn or never be answered.
 *
 * Checks that the two ends never use it for different connections, that it is
 * wiped only while nobody uses it, and that each connection finds it clean.
 * Each BREAK_* symbol drops one rule and must give an error.
 */
#define CONNECTIONS 4
#define NOBODY 0

mtype = { IN_USE, ONE_LEFT, FREE, PROPOSED, DROPPED };

/* Shared memory. State and number are one word. */
mtype state = IN_USE;
byte number;
byte named;               /* the connection that it is for: endpoint and stamp */
byte content = 1;         /* whose bytes the rings hold */

/* The connection for which each end may touch the rings. */
byte user[2] = 1;

inline move(from, to) {
  atomic { won = (state == from); if :: won -> state = to :: else fi }
}

inline use(end, connection) {
  atomic {
    assert(user[1 - end] == NOBODY || user[1 - end] == connection);
    assert(content == NOBODY || content == connection);
    user[end] = connection
  };
  content = connection
}

/* Sets won if the segment stays as a spare. */
inline leave(end) {
  user[end] = NOBODY;
  move(IN_USE, ONE_LEFT);
  if
#ifdef BREAK_LAST_WIPES
  :: won -> assert(user[1 - end] == NOBODY)
#else
  :: won
#endif
  :: !won && state == ONE_LEFT ->
#ifndef BREAK_WIPE
     atomic { assert(user[1 - end] == NOBODY); content = NOBODY };
#endif
     move(ONE_LEFT, FREE)
  :: else
  fi
}

active proctype client() {
  byte connection = 1; bool won;
  leave(0);
  do
  :: !won -> break
  :: break
  :: won && connection < CONNECTIONS -> connection++
#ifdef BREAK_WAIT_FOR_BOTH
  :: won && connection < CONNECTIONS && state == ONE_LEFT -> state = FREE
#endif
  :: won && connection < CONNECTIONS && state == FREE ->
     connection++;
     named = connection;
     atomic { won = (state == FREE); if :: won -> state = PROPOSED; number++ :: else fi };
     if
     :: won -> move(PROPOSED, FREE)                  /* withdrawn, or else dropped */
     :: won && user[1] != NOBODY -> use(0, connection); leave(0)   /* the server has said yes */
     :: !won
     fi
  od;
  state = DROPPED
}

/* It takes a proposal for whichever of its connections is named. */
active proctype server() {
  byte seen, connection; mtype s; bool won;
  leave(1);
  do
  :: !won -> break
  :: break
  :: won ->
     atomic { s = state; seen = number };
     connection = named;
     if
#ifdef BREAK_NUMBER
     :: atomic { s == PROPOSED && state == PROPOSED -> state = IN_USE };
#else
     :: atomic { s == PROPOSED && state == PROPOSED && number == seen -> state = IN_USE };
#endif
        use(1, connection); leave(1)
     :: skip
     fi
  od;
  state = DROPPED
}
