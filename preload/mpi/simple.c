// The C form of the examples' `simple`: every rank receives one int from each lower rank, then
// sends its rank to each higher one.
#include <mpi.h>
#include <stdio.h>

int main(int count, char **words) {
  int rank = 0;
  int size = 0;
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  // One write for all lines, so that the launcher cannot mix two ranks' words.
  static char lines[BUFSIZ];
  setvbuf(stdout, lines, _IOFBF, BUFSIZ);
  printf("Started as #%d out of %d\n", rank, size);
  for (int source = 0; source < rank; source++) {
    int value = -1;
    MPI_Recv(&value, 1, MPI_INT, source, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("#%d Got %d from %d\n", rank, value, source);
    if (value != source) {
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
  }
  for (int destination = rank + 1; destination < size; destination++) {
    MPI_Send(&rank, 1, MPI_INT, destination, 0, MPI_COMM_WORLD);
  }
  fflush(stdout);
  return MPI_Finalize();
}
