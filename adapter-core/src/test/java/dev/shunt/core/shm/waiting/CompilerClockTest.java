package dev.shunt.core.shm.waiting;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompilerClockTest {
  @TempDir Path process;

  @Test
  void countsOnlyTheCompilersAndEachNanosecondOnce() throws IOException {
    thread(1, "java", 9_000);
    thread(2, "C2 CompilerThre", 500);
    thread(3, "C1 CompilerThre", 70);
    CompilerClock clock = new CompilerClock(process.toString());
    assertThat(clock.takeNanos()).isEqualTo(570);

    thread(2, "C2 CompilerThre", 800);
    assertThat(clock.takeNanos()).isEqualTo(300);
    assertThat(clock.takeNanos()).isZero();
  }

  @Test
  void aProcessThatHasEndedOrIsHiddenCompilesNothing() throws IOException {
    assertThat(new CompilerClock(process.toString()).takeNanos()).isZero();

    thread(2, "C2 CompilerThre", 500);
    Files.delete(process.resolve("task/2/schedstat"));
    assertThat(new CompilerClock(process.toString()).takeNanos()).isZero();
  }

  @Test
  void findsThisJvmsCompilers() {
    assertThat(new CompilerClock("/proc/self").takeNanos()).isPositive();
  }

  private void thread(int id, String name, long nanos) throws IOException {
    Path task = Files.createDirectories(process.resolve("task/" + id));
    Files.writeString(task.resolve("comm"), name + "\n");
    Files.writeString(task.resolve("schedstat"), nanos + " 123 45\n");
  }
}
