package dev.shunt.it.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.it.harness.ConnectionReport;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Namespace;
import dev.shunt.it.harness.Tool;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Both launchers listen on every interface, so they run in a namespace that has only loopback. */
class MpiexecIT extends Jobs {
  @ParameterizedTest
  @CsvSource({
    "mpiexec.mpich, -launcher fork -hosts 127.0.0.1 -localhost 127.0.0.1",
    "mpiexec.openmpi, --allow-run-as-root --oversubscribe --bind-to none --mca plm isolated --mca oob_tcp_if_include lo"
  })
  void simpleRunsUnderARealLauncher(String launcher, String flags) throws Exception {
    Tool mpiexec = Tool.require(launcher);
    try (Namespace namespace = Namespace.create()) {
      List<String> command = namespace.enter();
      command.add(mpiexec.program().toString());
      command.addAll(List.of((flags + " -n 3").split(" ")));

      Jvm job =
          examples("simple")
              .adapter("log=info")
              .env("TMPDIR", sandbox.workDir().toString())
              .env("HOME", sandbox.workDir().toString())
              .under(command)
              .run();

      assertThat(job.stdout()).containsExactlyInAnyOrderElementsOf(outputOfSimple(3));
      assertThat(job.connections())
          .extracting(ConnectionReport::process)
          .as("%s", job)
          .containsOnly("rank-0", "rank-1", "rank-2");
      assertThat(sandbox.workDir()).isDirectoryNotContaining("glob:**/examples-job-*");
    }
  }
}
