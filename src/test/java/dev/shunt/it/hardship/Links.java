package dev.shunt.it.hardship;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Talks to an echo server over links that are slow or lose requests: injected ones, or with {@code
 * real} the kernel's. It prints what it has seen, and the times on standard error. It must have a
 * network namespace of its own.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The client reports what went wrong.
public final class Links {
  private static final int LATENCY_MILLIS = 100;
  private static final int BYTES_PER_SECOND = 500_000;

  /** Holds each packet on a tunnel for a while, and sends it back with its addresses swapped. */
  private static final String DISTANCE =
      """
      import fcntl, os, queue, struct, sys, threading, time
      tunnel = os.open('/dev/net/tun', os.O_RDWR)
      fcntl.ioctl(tunnel, 0x400454ca, struct.pack('16sH', b'far', 0x1001))
      os.system('ip address add 10.9.0.1/24 dev far && ip link set far up && echo ready')
      packets = queue.Queue()
      def take():
          while True:
              packet = os.read(tunnel, 65536)
              packets.put((time.time() + int(sys.argv[1]) / 1000, packet))
      def give():
          while True:
              due, p = packets.get()
              time.sleep(max(0, due - time.time()))
              if p[0] >> 4 == 4:
                  os.write(tunnel, p[:12] + p[16:20] + p[12:16] + p[20:])
      for work in take, give:
          threading.Thread(target=work, daemon=True).start()
      sys.stdin.read()
      """;

  private final boolean real;
  private final ServerSocket listener = new ServerSocket(0);
  private final AtomicInteger served = new AtomicInteger();

  private Links(boolean real) throws IOException {
    this.real = real;
    Client.THREADS.submit(this::serve);
  }

  public static void main(String[] args) throws Exception {
    Links links = new Links(args[0].equals("real"));
    links.late();
    links.flaky();
    links.latency();
    links.bandwidth();
    System.exit(0);
  }

  private void late() throws Exception {
    try (Socket socket = dial("127.0.0.1")) {
      Trial.Step heal = impose("late", "tcp sport " + port() + " drop");
      socket.setSoTimeout(300);
      System.out.println("late: " + ask(socket, 1));
      if (real) {
        heal.run();
      }
      socket.setSoTimeout(0);
      System.out.println("late, the next request: " + ask(socket, 2));
      System.out.println("late, behind that: " + socket.getInputStream().read());
    }
  }

  private void flaky() throws Exception {
    Trial.Step heal =
        impose(
            "flaky:rate=30%",
            "tcp dport "
                + port()
                + " tcp flags & psh == psh numgen inc mod 10 < 3 reject with tcp reset");
    int before = served.get();
    int failed = 0;
    Set<String> failures = new TreeSet<>();
    Socket socket = dial("127.0.0.1");
    for (int request = 0; request < 200; request++) {
      String answer = ask(socket, 1);
      if (!answer.equals("1")) {
        failed++;
        failures.add(answer);
        socket.close();
        socket = dial("127.0.0.1");
      }
    }
    heal.run();
    System.err.println("flaky: " + failed + " of 200");
    System.out.println(
        "flaky: "
            + failures
            + ", about 30%: "
            + (failed > 40 && failed < 80)
            + ", unseen by the server: "
            + (served.get() - before == 200 - failed));
  }

  /** Messages overlap on a long link, and the end comes with the last. */
  private void latency() throws Exception {
    Trial.Step heal;
    if (real) {
      Process link =
          new ProcessBuilder("python3", "-c", DISTANCE, "" + LATENCY_MILLIS)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      link.inputReader(UTF_8).readLine();
      heal = link::destroy;
    } else {
      heal = impose("latency:direction=both:time=" + LATENCY_MILLIS + "ms", "");
    }
    try (Socket socket = dial(real ? "10.9.0.2" : "127.0.0.1")) {
      long start = System.nanoTime();
      ask(socket, 1);
      report("latency, a round trip", start, 2 * LATENCY_MILLIS);
      start = System.nanoTime();
      Future<byte[]> answers = Client.THREADS.submit(socket.getInputStream()::readAllBytes);
      for (int i = 0; i < 8; i++) {
        Thread.sleep(10);
        socket.getOutputStream().write(i);
      }
      socket.shutdownOutput();
      report(
          "latency, " + Arrays.toString(answers.get()) + " and the end",
          start,
          2 * LATENCY_MILLIS + 80);
    }
    heal.run();
  }

  private void bandwidth() throws Exception {
    if (real) {
      Hardships.shell(
          "ip link set lo mtu 1500 && tc qdisc add dev lo root handle 1: htb"
              + (" && tc class add dev lo parent 1: classid 1:1 htb quantum 1500 rate "
                  + BYTES_PER_SECOND
                  + "bps"));
      Hardships.shell(
          "nft 'table inet slow { chain out { type filter hook output priority 0; tcp sport "
              + port()
              + " meta priority set \"1:1\"; }; }'");
    } else {
      impose("bandwidth:direction=in:limit=" + BYTES_PER_SECOND, "");
    }
    long start = System.nanoTime();
    Callable<Integer> download =
        () -> {
          try (Socket socket = dial("127.0.0.1")) {
            socket.getOutputStream().write(new byte[BYTES_PER_SECOND / 10]);
            return socket.getInputStream().readNBytes(BYTES_PER_SECOND / 10).length;
          }
        };
    int bytes = 0;
    for (Future<Integer> each : Client.THREADS.invokeAll(Collections.nCopies(10, download))) {
      bytes += each.get();
    }
    report("bandwidth, " + bytes + " bytes on ten connections", start, 900);
  }

  private Trial.Step impose(String rule, String firewall) throws Exception {
    if (!real) {
      return Hardships.inject(List.of(rule + ":port=" + port()));
    }
    Hardships.firewall(Stream.of(firewall));
    return () -> Hardships.shell("nft delete table inet hardship");
  }

  private static void report(String what, long start, long leastMillis) {
    long millis = (System.nanoTime() - start) / 1_000_000;
    System.err.println(what + ": " + millis + " ms");
    System.out.println(what + ", " + leastMillis + " ms or more: " + (millis >= leastMillis));
  }

  private static String ask(Socket socket, int request) {
    try {
      socket.getOutputStream().write(request);
      return "" + socket.getInputStream().read();
    } catch (IOException failure) {
      return failure.getClass().getSimpleName();
    }
  }

  private Socket dial(String host) throws IOException {
    Socket socket = new Socket(host, port());
    socket.setTcpNoDelay(true);
    return socket;
  }

  private int port() {
    return listener.getLocalPort();
  }

  private Void serve() throws IOException {
    try (Socket socket = listener.accept()) {
      Client.THREADS.submit(this::serve);
      socket.setTcpNoDelay(true);
      byte[] bytes = new byte[1 << 16];
      for (int count; (count = socket.getInputStream().read(bytes)) > 0; ) {
        served.addAndGet(count);
        socket.getOutputStream().write(bytes, 0, count);
      }
    }
    return null;
  }
}
