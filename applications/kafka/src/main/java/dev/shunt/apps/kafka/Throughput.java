package dev.shunt.apps.kafka;

import dev.shunt.bench.work.Conversation;
import dev.shunt.bench.work.Measurement;
import dev.shunt.bench.work.Meter;
import dev.shunt.bench.work.Plan;
import dev.shunt.bench.work.Rendezvous;

/** The benchmark: records that are produced, stored, consumed and checked. */
final class Throughput implements Conversation {
  private static final int RECORDS_PER_LAP = 2000;

  @Override
  public void serve(Plan plan) throws Exception {
    Rendezvous.announce(plan, Node.start(plan.directory()));
    Rendezvous.awaitClientExit();
  }

  @Override
  public Measurement measure(Plan plan) throws Exception {
    int port = Rendezvous.serverAddress(plan).getPort();
    try (Sender sender = new Sender(port, plan.size());
        Receiver receiver = new Receiver(port, plan.size())) {
      // Joining the consumer group takes a while, and is no part of the throughput.
      sender.send(1);
      receiver.checkUpTo(sender.confirm());
      Meter meter = new Meter(plan, RECORDS_PER_LAP);
      do {
        sender.send(RECORDS_PER_LAP);
        receiver.checkUpTo(sender.confirm());
      } while (meter.lap());
      return meter.measurement();
    }
  }
}
