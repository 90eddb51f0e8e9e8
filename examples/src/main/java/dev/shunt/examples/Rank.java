package dev.shunt.examples;

import dev.shunt.examples.mpi.Communicator;
import dev.shunt.examples.mpi.Job;
import dev.shunt.examples.mpi.PeerLostException;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Locale;

/** One process of a job, started by {@link Launcher} or by MPICH's or Open MPI's mpiexec. */
final class Rank {
  /** The exit status of a rank that failed because of another. */
  static final int LOST_A_PEER = 3;

  private Rank() {}

  /** Returns the exit status. */
  static int run(Arguments arguments) throws IOException, InterruptedException {
    int rank = variable("PMI_RANK", "OMPI_COMM_WORLD_RANK");
    int size = variable("PMI_SIZE", "OMPI_COMM_WORLD_SIZE");
    Path directory =
        arguments.jobDirectory != null ? arguments.jobDirectory : directoryOfSiblings();
    Job job = new Job(rank, size, directory, arguments.addresses, arguments.progressThread);
    Launcher.haltWhenGone();
    try {
      // On failure the exit closes it, so that this rank's error comes before its peers' errors.
      Communicator world = Communicator.join(job);
      long start = System.nanoTime();
      arguments.program.run(world, arguments.settings);
      double seconds = (System.nanoTime() - start) / 1e9;
      world.finish();
      if (arguments.settings.timed() && rank == 0) {
        System.err.printf(Locale.ROOT, "%s: took %.3f s%n", arguments.programName, seconds);
      }
    } catch (PeerLostException e) {
      System.err.println("rank " + rank + ": " + e.getMessage());
      return LOST_A_PEER;
    } catch (IOException e) {
      System.err.println(
          "rank " + rank + ": " + (e.getClass() == IOException.class ? e.getMessage() : e));
      return 1;
    }
    if (arguments.jobDirectory == null) {
      removeIfLast(directory);
    }
    return 0;
  }

  private static int variable(String mpich, String openMpi) {
    // Inside srun, Open MPI's ranks inherit the other variable from their node's daemon.
    String name = System.getenv(openMpi) != null ? openMpi : mpich;
    String value = System.getenv(name);
    if (value == null) {
      throw new IllegalArgumentException("give -n RANKS, or start this under mpiexec");
    }
    if (!value.matches("\\d{1,6}")) {
      throw new IllegalArgumentException(name + " is '" + value + "', not a number");
    }
    return Integer.parseInt(value);
  }

  /** Under mpiexec, the ranks on a host have one parent, which gives them a name to agree on. */
  private static Path directoryOfSiblings() throws IOException {
    ProcessHandle parent =
        ProcessHandle.current()
            .parent()
            .orElseThrow(
                () -> new IllegalArgumentException("this rank has no parent; give --job-dir"));
    long started = parent.info().startInstant().orElse(Instant.EPOCH).toEpochMilli();
    Path directory =
        Path.of(
            System.getProperty("java.io.tmpdir"), "examples-job-" + parent.pid() + "-" + started);
    return Files.createDirectories(
        directory,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  private static void removeIfLast(Path directory) throws IOException {
    try {
      Files.deleteIfExists(directory);
    } catch (DirectoryNotEmptyException othersStillRun) {
      // The last of them removes it.
    }
  }
}
