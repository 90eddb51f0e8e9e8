package dev.shunt.apps.agents;

import java.io.IOException;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.List;
import jdk.jfr.Configuration;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/**
 * Prints how many bytes Flight Recorder saw. Given a file of settings as a second argument, it
 * starts a recording once its connections are open.
 */
public final class Recorded {
  private Recorded() {}

  public static void main(String[] args) throws IOException, ParseException {
    try (EchoClient client = new EchoClient(args[0])) {
      if (args.length > 1) {
        new Recording(Configuration.create(Path.of(args[1]))).start();
      }
      client.talk();
    }
    Path file = Path.of("sockets.jfr");
    try (Recording snapshot = FlightRecorder.getFlightRecorder().takeSnapshot()) {
      snapshot.dump(file);
    }
    List<RecordedEvent> events = RecordingFile.readAllEvents(file);
    System.out.printf(
        "recorded written=%d read=%d%n", sum(events, "bytesWritten"), sum(events, "bytesRead"));
  }

  private static long sum(List<RecordedEvent> events, String field) {
    return events.stream()
        .filter(event -> event.hasField(field))
        .mapToLong(event -> event.getLong(field))
        .sum();
  }
}
