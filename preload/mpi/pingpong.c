// Two ranks make ROUNDS round trips of 64 bytes, and check every one.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 8 };

static void send_round(long round, int peer) {
  long message[WORDS];
  for (int i = 0; i < WORDS; i++) {
    message[i] = round + i;
  }
  MPI_Send(message, WORDS, MPI_LONG, peer, 0, MPI_COMM_WORLD);
}

static void receive_round(long round, int peer) {
  long message[WORDS];
  MPI_Recv(message, WORDS, MPI_LONG, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; i < WORDS; i++) {
    if (message[i] != round + i) {
      fprintf(stderr, "wrong message in round %ld\n", round);
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
  }
}

int main(int count, char **words) {
  int rank = 0;
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  long rounds = count > 1 ? strtol(words[1], NULL, 10) : 1;
  for (long round = 0; round < rounds && rank < 2; round++) {
    (rank == 0 ? send_round : receive_round)(round, 1 - rank);
    (rank == 0 ? receive_round : send_round)(round, 1 - rank);
  }
  return MPI_Finalize();
}
