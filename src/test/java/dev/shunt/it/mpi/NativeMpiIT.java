package dev.shunt.it.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Library;
import dev.shunt.it.harness.Namespace;
import dev.shunt.it.harness.Tool;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** C programs under each MPI, forced onto TCP, in a namespace that has only loopback. */
@Tag("heavy")
class NativeMpiIT extends Jobs {
  private static final String EAGER = "log=info,pair=always,backoff=false,contact=60s";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mpich | -launcher fork -hosts 127.0.0.1 -localhost 127.0.0.1 -genv MPIR_CVAR_NOLOCAL 1 -genv MPIR_CVAR_CH4_NETMOD ofi -genv FI_PROVIDER tcp -genv FI_TCP_IFACE lo",
        "openmpi | --allow-run-as-root --oversubscribe --bind-to none --mca plm isolated --mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo"
      })
  void programsRunAsTheyDoOnTcp(String mpi, String flags) throws Exception {
    // Debian's MPICH 4.0 can hang in MPI_Finalize when it is on TCP, with no library under it.
    String home = mpi.equals("mpich") ? Tool.property("it.mpich") : null;
    String compiler =
        home != null ? home + "/bin/mpicc" : Tool.require("mpicc." + mpi).program().toString();
    String starter = home != null ? home + "/bin/mpiexec" : "mpiexec." + mpi;
    List<String> libraries = home != null ? List.of("-Wl,-rpath," + home + "/lib") : List.of();
    for (String name : List.of("simple", "pingpong")) {
      sandbox
          .program(
              "env",
              "MPICH_CC=cc",
              compiler,
              "-o",
              name,
              Jars.built("preload/mpi/" + name + ".c"),
              libraries)
          .awaitSuccess();
    }
    try (Namespace namespace = Namespace.create()) {
      List<String> mpiexec = new ArrayList<>(List.of(starter));
      mpiexec.addAll(List.of(flags.split(" ")));
      for (List<String> launcher :
          List.of(List.<String>of(), Library.under(sandbox, "pair=always"))) {
        Jvm simple =
            sandbox
                .program(namespace.enter(), launcher, mpiexec, "-n", 3, "./simple")
                .awaitSuccess();
        assertThat(simple.stdout()).containsExactlyInAnyOrderElementsOf(outputOfSimple(3));
      }

      Jvm job =
          sandbox
              .program(
                  namespace.enter(),
                  Library.under(sandbox, EAGER),
                  mpiexec,
                  "-n",
                  2,
                  "./pingpong",
                  1000)
              .awaitSuccess();
      assertThat(job.warnings()).isEmpty();
      assertThat(job.connections())
          .as("%s", job)
          .filteredOn(report -> report.sentRing() > 0)
          .extracting(ConnectionReport::process)
          .contains("rank-0", "rank-1");
    }
  }
}
