package dev.shunt.it.program;

import java.lang.management.ManagementFactory;
import java.net.ServerSocket;
import java.net.Socket;

/**
 * Reads a byte from a {@code Socket} with its interrupt set, and prints the milliseconds of
 * processor time that it used. The argument is the socket's timeout.
 */
public final class InterruptedReader {
  private InterruptedReader() {}

  public static void main(String[] args) throws Exception {
    try (ServerSocket listener = new ServerSocket()) {
      listener.bind(Wire.loopback(0));
      try (Socket reader = new Socket(listener.getInetAddress(), listener.getLocalPort());
          Socket writer = listener.accept()) {
        reader.setSoTimeout(Integer.parseInt(args[0]));
        writer.getOutputStream().write(7);
        Thread.currentThread().interrupt();
        long cpu = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        System.out.println("read " + reader.getInputStream().read() + " " + Thread.interrupted());
        cpu = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - cpu;
        System.out.println("cpu " + cpu / 1_000_000);
      }
    }
  }
}
