package dev.shunt.it.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * The soak's one program. It obeys the commands that {@link Peer} sends, one a line, and halts at a
 * wrong byte or at anything thrown that TCP would not throw.
 */
public final class PeerMain {
  static final String DAMAGED = "found damage";

  private final Answerer answerer;
  private final Caller caller;
  private final Deque<FileInputStream> hoard = new ArrayDeque<>();

  private PeerMain(Driver driver, long seed) {
    answerer = new Answerer(driver);
    caller = new Caller(driver, seed);
  }

  public static void main(String[] args) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> die(thrown));
    PeerMain peer = new PeerMain(Style.valueOf(args[0]).driver(), Long.parseLong(args[1]));
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    int number = 0;
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      String[] words = line.split(" ", -1);
      int[] values = new int[words.length - 1];
      for (int i = 0; i < values.length; i++) {
        values[i] = Integer.parseInt(words[i + 1]);
      }
      System.out.println("reply " + ++number + " " + peer.obey(words[0], values));
    }
    System.exit(0);
  }

  private Object obey(String command, int[] values) throws Exception {
    switch (command) {
      case "hold" -> answerer.hold();
      case "admit" -> answerer.admit();
      case "await-open" -> answerer.awaitOpen(values[0]);
      case "carry-mib" -> caller.carry((long) values[0] << 20);
      case "hang-up" -> caller.hangUp();
      case "start-lane" -> caller.startLane(values[0], values[1], values[2], values[3]);
      case "hoard" -> hoardDescriptors(values[0]);
      case "release" -> releaseDescriptors(hoard.size());
      case "exit" -> System.exit(0);
      default -> {
        return answer(command, values);
      }
    }
    return "";
  }

  private Object answer(String question, int[] values) throws Exception {
    return switch (question) {
      case "listen" -> answerer.listen();
      case "dial" -> caller.dial(values[0], values[1], values[2]);
      case "talk" -> caller.talk(values[0]);

      case "broken-lanes" -> caller.brokenLanes();
      case "await-lanes" -> caller.awaitLanes();
      case "pid" -> ProcessHandle.current().pid();
      case "heap" -> liveHeapBytes();
      default -> throw new IllegalArgumentException("no such command: " + question);
    };
  }

  private void hoardDescriptors(int spare) throws Exception {
    // This program's classes, and the JDK's first socket, need descriptors with no agent too.
    for (String name : List.of("Dialogue", "SelectorDriver$Job")) {
      Class.forName(getClass().getPackageName() + "." + name);
    }
    SocketChannel.open().close();
    try {
      while (true) {
        hoard.push(new FileInputStream("/dev/null"));
      }
    } catch (FileNotFoundException exhausted) {
      releaseDescriptors(spare);
    }
  }

  private void releaseDescriptors(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      hoard.pop().close();
    }
  }

  private static long liveHeapBytes() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  /** A message may take several writes, and Nagle's algorithm would delay the last. */
  static void sendAtOnce(SocketChannel channel) {
    try {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void noteIfDamaged(IOException end) {
    if (String.valueOf(end.getMessage()).contains("damaged")) {
      System.out.println(DAMAGED);
    }
  }

  static Void die(Throwable thrown) {
    thrown.printStackTrace();
    Runtime.getRuntime().halt(1);
    return null;
  }
}
