package dev.shunt.apps.kafka;

import dev.shunt.bench.work.Plan;
import dev.shunt.bench.work.Rendezvous;
import dev.shunt.bench.work.Service;
import java.util.Map;

/** The benchmark: records that are produced, stored, consumed and checked. */
final class Throughput implements Service {
  private static final int RECORDS_PER_LAP = 2000;

  /** A warm-up writes gigabytes, and its consumer is never far behind. */
  private static final Map<String, String> SHORT_RETENTION =
      Map.of(
          "log.cleaner.dedupe.buffer.size", "4194304",
          "log.segment.bytes", "67108864",
          "log.retention.bytes", "134217728",
          "log.retention.check.interval.ms", "500",
          "log.initial.task.delay.ms", "0",
          "log.segment.delete.delay.ms", "0");

  @Override
  public void serve(Plan plan) throws Exception {
    Rendezvous.announce(
        plan, Node.start(plan.directory(), plan.isWholeJob() ? Map.of() : SHORT_RETENTION));
    Rendezvous.awaitClientExit();
  }

  @Override
  public int batch() {
    return RECORDS_PER_LAP;
  }

  @Override
  public Client connect(Plan plan) throws Exception {
    int port = Rendezvous.serverAddress(plan).getPort();
    Sender sender = new Sender(port, plan.size());
    Receiver receiver = new Receiver(port, plan.size());
    // Joining the consumer group takes a while, and is no part of the throughput.
    sender.send(1);
    receiver.checkUpTo(sender.confirm());
    return new Client() {
      @Override
      public void request() throws Exception {
        sender.send(RECORDS_PER_LAP);
        receiver.checkUpTo(sender.confirm());
      }

      @Override
      public void close() {
        receiver.close();
        sender.close();
      }
    };
  }
}
