package dev.shunt.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shunt.core.format.RecordText;
import dev.shunt.core.format.RecordType;
import dev.shunt.core.format.TraceRecord;
import dev.shunt.core.format.Values;
import dev.shunt.it.harness.Jars;
import dev.shunt.it.program.Blunder;
import java.io.IOException;
import java.nio.file.Path;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.junit.jupiter.api.Test;

class ExplainFaultIT extends Explaining {
  private static final String UNWATCHED =
      "server's selector is not watching c1 for input, although client has sent it 100 bytes .*";

  @Test
  void bytesThatAreNeverRead() throws Exception {
    blunders("pause", "send+read")
        .assertHang(
            "unread-bytes",
            "client sent 100 bytes on c1 that server (has not|never) read.",
            "wrote 100 bytes at offset 500",
            "client's thread \"main\" has been in read on c1");
  }

  @Test
  void aConnectionThatIsNeverAccepted() throws Exception {
    Recording run = tangle("unaccepted");
    run.server().awaitLine("port ");
    run.assertHang("unread-bytes", "app sent 100 bytes on c1, which app never accepted.");
  }

  @Test
  void aKeyWithoutInterestInReading() throws Exception {
    blunders("select-nothing", "send+read")
        .assertHang("unwatched-socket", UNWATCHED, "set the interests of c1 to none");
  }

  @Test
  void anInterestSetWithoutAWakeup() throws Exception {
    Recording run = blunders("select-late", "pause+send+read");
    run.awaitRecord("server", record -> record.type == RecordType.SELECT);
    run.server().send("");
    run.server().awaitLine("did select-late");
    run.client().send("");

    run.assertHang("unwatched-socket", UNWATCHED, "nobody called wakeup");
  }

  @Test
  void aSelectThatSpinsOnWritability() throws Exception {
    assertSpin(blunders("select-idly", "pause"), "keeps OP_WRITE");
  }

  @Test
  void aSelectThatSpinsOnAnEndedStream() throws Exception {
    assertSpin(blunders("select-read", "close"), "its stream has ended");
  }

  @Test
  void aReaderThatGivesUpBetweenHeaderAndBody() throws Exception {
    Recording run = blunders("read+unblock+read+pause+close", "header+pause+send+read");
    run.server().awaitLine("did unblock");
    run.awaitRecord("server", record -> record.type.reads() && record.result < 0);
    run.client().send("");
    run.client().awaitLine("did send");
    run.server().send("");
    assertThat(run.client().awaitExit()).isNotZero();

    run.assertFinding(
        "reset",
        "server caused the reset that client saw on c1: it closed after a read that would have"
            + " blocked, in the middle of what client was sending.",
        "read 8 bytes at offset 500\n.*at offset 508, which would have blocked\n"
            + ".*wrote 100 bytes at offset 508\n.*called close\n.*Connection reset");
  }

  @Test
  void aCloseWithoutLingering() throws Exception {
    Recording run = blunders("linger+close", "read");
    assertThat(run.client().awaitExit()).isNotZero();

    run.assertFinding("reset", "server caused .* closed with SO_LINGER set to 0.");
  }

  @Test
  void aKillWithBytesUnread() throws Exception {
    Recording run = blunders("pause", "send+read");
    run.client().awaitLine("did send");
    run.server().kill();
    assertThat(run.client().awaitExit()).isNotZero();

    run.assertFinding("reset", "server caused .* was killed with 100 bytes unread.");
  }

  @Test
  void aRefusedConnect() throws Exception {
    Recording run = tangle("refused");
    run.server().awaitSuccess();

    run.assertFinding(
        "failed-connect",
        "app could not connect to 127.0.0.1:\\d+: Connection refused.",
        "it tried 3 times",
        "app dialled, in ",
        "no traced process listened there");
  }

  @Test
  void aSleepWithBytesInTheRingIsShuntsFault() throws Exception {
    Recording run = new Recording();
    String ring = ",pair=always,backoff=false,spin=50ms,contact=60s";
    run.start(
        sandbox
            .java(Blunder.class, 0, "read")
            .agent(adapterThatLeavesGatesOpen(), run.options("server") + ring));
    String port = run.server().awaitLine("port ");
    run.start(
        sandbox.java(Blunder.class, port, "pause+send+read").adapter(run.options("client") + ring));
    run.awaitRecord("server", ExplainFaultIT::sleepsWithGateOpen);
    run.client().send("");

    run.assertHang(
        "ring-sleep",
        "server sleeps with 100 bytes in the ring of c1. This is Shunt's own fault.*",
        "went to sleep with the gate (OPEN|INVITED)");
  }

  private static void assertSpin(Recording run, String cause) throws Exception {
    run.assertHang(
        "busy-select",
        "server's thread \"main\" spins: .*",
        "select returned [\\d,]+ times",
        cause);
  }

  private static boolean sleepsWithGateOpen(TraceRecord record) {
    return record.type == RecordType.GATE
        && record.value(Values.GATE_TCP_DUE) == 0
        && RecordText.gateState(record.value(Values.GATE_STATE)).matches("OPEN|INVITED");
  }

  /** A copy in which {@code Doorkeeper.shut} claims success and does nothing. */
  private Path adapterThatLeavesGatesOpen() throws IOException {
    return Jars.changedAdapter(
        sandbox.workDir(), "dev/shunt/core/shm/ring/Doorkeeper", ExplainFaultIT::sabotage);
  }

  private static byte[] sabotage(byte[] doorkeeper) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    ClassVisitor saboteur =
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            MethodVisitor method = super.visitMethod(access, name, descriptor, signature, thrown);
            if (!name.equals("shut")) {
              return method;
            }
            method.visitInsn(Opcodes.ICONST_1);
            method.visitInsn(Opcodes.IRETURN);
            method.visitMaxs(0, 0);
            return null;
          }
        };
    new ClassReader(doorkeeper).accept(saboteur, 0);
    return writer.toByteArray();
  }
}
