package dev.shunt.core.shm.waiting;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MachineTest {
  @TempDir Path proc;

  @Test
  void countsOnlyTheCompilersAndEachNanosecondOnce() throws IOException {
    thread("self/task/1", "java", 9_000);
    thread("self/task/2", "C2 CompilerThre", 500);
    thread("self/task/3", "C1 CompilerThre", 70);
    Machine machine = machineWithCores(1);
    assertThat(machine.takeCompilerNanos()).isEqualTo(570);

    thread("self/task/2", "C2 CompilerThre", 800);
    assertThat(machine.takeCompilerNanos()).isEqualTo(300);
    assertThat(machine.takeCompilerNanos()).isZero();
  }

  @Test
  void peersCountUntilMoreCompileThanThereAreCores() throws IOException {
    Machine machine = machineWithCores(2);
    thread("self/task/2", "C2 CompilerThre", 500);
    thread("7/task/8", "C2 CompilerThre", 300);
    thread("20/task/21", "C2 CompilerThre", 100);
    machine.notePeer(7);
    machine.notePeer(20);
    assertThat(machine.takeCompilerNanos()).isZero();

    thread("self/task/2", "C2 CompilerThre", 1_000);
    thread("7/task/8", "C2 CompilerThre", 600);
    assertThat(machine.takeCompilerNanos()).isEqualTo((500 + 300) / 2);
  }

  @Test
  void aProcessThatHasEndedOrIsHiddenCompilesNothing() throws IOException {
    thread("7/task/8", "C2 CompilerThre", 500);
    Files.delete(proc.resolve("7/task/8/schedstat"));
    Machine machine = machineWithCores(2);
    machine.notePeer(7);
    machine.notePeer(99);

    assertThat(machine.takeCompilerNanos()).isZero();
  }

  @Test
  void aKernelWithoutSchedstatStillCountsTicks() throws IOException {
    thread("self/task/8", "C2 CompilerThre", 0);
    Files.delete(proc.resolve("self/task/8/schedstat"));
    Files.writeString(
        proc.resolve("self/task/8/stat"), "8 (C2 CompilerThre) S 1 2 3 0 -1 64 9 0 9 0 30 4 0 0\n");

    assertThat(machineWithCores(1).takeCompilerNanos()).isEqualTo(340_000_000);
  }

  @Test
  void findsThisJvmsCompilers() {
    assertThat(new Machine("/proc").takeCompilerNanos()).isPositive();
  }

  private Machine machineWithCores(int count) {
    return new Machine(proc.toString()) {
      @Override
      int cores() {
        return count;
      }
    };
  }

  private void thread(String path, String name, long nanos) throws IOException {
    Path task = Files.createDirectories(proc.resolve(path));
    Files.writeString(task.resolve("comm"), name + "\n");
    Files.writeString(task.resolve("schedstat"), nanos + " 123 45\n");
  }
}
