package dev.shunt.bench.work;

import java.io.IOException;

/** Round trips of one message at a time, over the plan's transport. */
class Echo implements Conversation {
  @Override
  public void serve(Plan plan) throws IOException {
    try (Pipe pipe = plan.transport().accept(plan)) {
      echo(pipe, plan.size());
    }
  }

  @Override
  public Measurement measure(Plan plan) throws IOException {
    try (Pipe pipe = plan.transport().connect(plan)) {
      Measurement measurement = roundTrips(pipe, plan);
      pipe.finish();
      return measurement;
    }
  }

  static void echo(Pipe pipe, int size) throws IOException {
    Pipe.Sink reply = pipe::send;
    while (pipe.receive(size, reply)) {}
  }

  static Measurement roundTrips(Pipe pipe, Plan plan) throws IOException {
    Caller caller = new Caller(plan.size());
    Meter meter = new Meter(plan, 1);
    do {
      caller.roundTrip(pipe);
    } while (meter.lap());
    return meter.measurement();
  }
}
