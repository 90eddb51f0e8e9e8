package dev.shunt.it.mpi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.shunt.it.program.Wire;
import java.io.BufferedReader;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.SocketHandler;

/**
 * An application in which all that an interposer might call is itself socket I/O: standard error,
 * logging and class loading. The first of it happens in a static initialiser. With {@code
 * -Dfaulty=true} it brings an interposer of its own, which prints while it holds its lock.
 */
public final class Entangled {
  private static final Object INTERPOSER_LOCK = new Object();
  private static final AtomicReference<Thread> rival = new AtomicReference<>();
  private static final BufferedReader STANDARD_ERROR;

  static {
    try (ServerSocket listener = listen()) {
      Socket socket = new Socket(listener.getInetAddress(), listener.getLocalPort());
      STANDARD_ERROR = linesOf(listener.accept());
      System.setErr(new PrintStream(new ErrorStream(socket.getOutputStream()), false, UTF_8));
      System.err.println("initialising");
      System.out.println(STANDARD_ERROR.readLine());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Entangled() {}

  public static void main(String[] arguments) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> failure.printStackTrace(System.out));
    Thread talker = new Thread(Entangled::talkToSelf);
    rival.set(talker);
    Thread printer = new Thread(() -> System.err.println("printed beside a rival"));
    printer.start();
    while (printer.isAlive()) {
      if (isDeadlocked()) {
        System.out.println("deadlock");
        Runtime.getRuntime().halt(1);
      }
      printer.join(10);
    }
    System.out.println(STANDARD_ERROR.readLine());
    logOverTcp();
    loadOverHttp();
  }

  /** Lets the rival use its own socket while this thread holds standard error's lock. */
  private static final class ErrorStream extends FilterOutputStream {
    ErrorStream(OutputStream socket) {
      super(socket);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      Thread other = rival.getAndSet(null);
      if (other != null) {
        other.start();
        while (other.isAlive() && !waitsForThisThread(other)) {
          Thread.onSpinWait();
        }
      }
      if (Boolean.getBoolean("faulty")) {
        synchronized (INTERPOSER_LOCK) {
          out.write(bytes, offset, length);
        }
      } else {
        out.write(bytes, offset, length);
      }
    }
  }

  private static boolean waitsForThisThread(Thread other) {
    var info = ManagementFactory.getThreadMXBean().getThreadInfo(other.getId());
    if (info == null || info.getLockOwnerId() != Thread.currentThread().getId()) {
      return false;
    }
    System.out.println("the rival needs standard error");
    return true;
  }

  private static boolean isDeadlocked() {
    return ManagementFactory.getThreadMXBean().findDeadlockedThreads() != null;
  }

  private static void talkToSelf() {
    if (Boolean.getBoolean("faulty")) {
      synchronized (INTERPOSER_LOCK) {
        System.err.println("interposer: write");
      }
    }
    System.out.println("rival " + Remote.roundTrips());
  }

  private static void logOverTcp() throws IOException {
    try (ServerSocket listener = listen()) {
      SocketHandler handler =
          new SocketHandler(listener.getInetAddress().getHostAddress(), listener.getLocalPort());
      handler.setFormatter(new SimpleFormatter());
      BufferedReader collector = linesOf(listener.accept());
      Logger root = Logger.getLogger("");
      root.addHandler(handler);
      root.severe("logged");
      handler.close();
      System.out.println(
          collector.lines().filter(line -> line.endsWith("logged")).count() + " logged");
    }
  }

  private static void loadOverHttp() throws Exception {
    HttpServer server = HttpServer.create(Wire.loopback(0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange;
              InputStream file =
                  Entangled.class.getResourceAsStream(exchange.getRequestURI().getPath())) {
            exchange.sendResponseHeaders(200, 0);
            file.transferTo(exchange.getResponseBody());
          }
        });
    server.start();
    URL base = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/").toURL();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {base}, null)) {
      Class<?> remote = Class.forName(Remote.class.getName(), true, loader);
      System.out.println("loaded " + remote.getField("AT_LOAD").get(null));
    } finally {
      server.stop(0);
    }
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  private static BufferedReader linesOf(Socket socket) throws IOException {
    return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
  }
}
