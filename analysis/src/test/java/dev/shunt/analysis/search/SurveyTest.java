package dev.shunt.analysis.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.options.ProcessName;
import dev.shunt.core.text.BuildTools;
import java.util.List;
import org.junit.jupiter.api.Test;

class SurveyTest {
  @Test
  void sparesBuildToolsButNotTheirTestJvms() {
    assertThat(
            List.of(
                "org.codehaus.plexus.classworlds.launcher.Launcher",
                "org.gradle.launcher.daemon.bootstrap.GradleDaemon",
                "gradle-wrapper.jar"))
        .allMatch(BuildTools::isProcess);
    assertThat(
            List.of(
                "surefirebooter-20260101120000123_3.jar",
                "worker.org.gradle.process.internal.worker.GradleWorkerMain"))
        .noneMatch(BuildTools::isProcess);
  }

  @Test
  void aGlobMatchesTheNextRunAndFitsInARule() {
    assertThat(ProcessName.matches(Survey.glob("job-20260101.jar"), "job-20260102.jar")).isTrue();
    assertThat(Survey.glob("rank-12")).isEqualTo("rank-12");
    assertThat(Survey.glob("a+b:c,d=e.jar")).isEqualTo("a?b?c?d?e.jar");
  }
}
