package dev.shunt.it.scenario;

import static dev.shunt.it.scenario.Scenario.onRing;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Bytes that the JDK sends without its usual write: file transfers and urgent data. */
final class BypassScenarios {
  private static final List<Integer> FILE_SIZES = List.of(50, 20_000, 1_000_000);

  private BypassScenarios() {}

  static List<Scenario> all() {
    return List.of(
        onRing(
            "transferTo: keeps its place among writes (trap 6)",
            BypassScenarios::receiveFiles,
            end -> sendFiles(end, true)),
        onRing(
            "transferTo: on a non-blocking channel (trap 6)",
            BypassScenarios::receiveFiles,
            end -> sendFiles(end, false)),
        onRing(
            "transferFrom: a socket into a file",
            BypassScenarios::receiveIntoFile,
            end -> end.send(end.channel(), 60)),
        onRing(
            "urgent data: inline (trap 6)",
            end -> receiveUrgent(end, end.socket(), true),
            end -> sendUrgent(end, end.socket())),
        onRing(
            "urgent data: discarded (trap 6)",
            end -> receiveUrgent(end, end.socket(), false),
            end -> sendUrgent(end, end.socket())),
        onRing(
            "urgent data: from a channel (trap 6)",
            end -> receiveUrgent(end, end.channel().socket(), true),
            end -> sendUrgent(end, end.channel().socket())),
        onRing(
            "urgent data: before pairing (trap 6)",
            BypassScenarios::urgentFirst,
            BypassScenarios::urgentFirst));
  }

  private static FileChannel file(End end, byte[] contents) throws IOException {
    Path path = Files.write(Files.createTempFile(Path.of("."), "transfer", ""), contents);
    return end.own(FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE));
  }

  private static void sendFiles(End end, boolean blocking) throws IOException {
    SocketChannel channel = end.channel();
    channel.configureBlocking(blocking);
    for (int size : FILE_SIZES) {
      FileChannel file = file(end, Payload.bytes(size));
      ChannelScenarios.writeAll(channel, Payload.heap(40));
      long sent = 0;
      while (sent < size) {
        sent += file.transferTo(sent, size, channel);
      }
      end.note("transferred", sent + ", position " + file.position());
      end.note("beyond the end", file.transferTo(size, 10, channel));
      ChannelScenarios.writeAll(channel, Payload.heap(41));
      end.sync();
    }
  }

  private static void receiveFiles(End end) throws IOException {
    SocketChannel channel = end.channel();
    for (int size : FILE_SIZES) {
      end.receive(channel, 40);
      end.receive(channel, size);
      end.receive(channel, 41);
      end.sync();
    }
  }

  private static void receiveIntoFile(End end) throws IOException {
    FileChannel file = file(end, new byte[0]);
    end.note("transferred", file.transferFrom(end.channel(), 0, 60));
    ByteBuffer contents = ByteBuffer.allocate(100);
    file.read(contents, 0);
    end.received(60, contents);
  }

  private static void sendUrgent(End end, Socket socket) throws IOException {
    end.sync();
    end.send(socket, 40);
    // What is still unread at an urgent byte moves to TCP, so only these are sure of the ring.
    end.sync();
    end.send(socket, 60);
    socket.sendUrgentData(7);
    end.send(socket, 50);
    SocketScenarios.ask(end, socket);
  }

  private static void receiveUrgent(End end, Socket socket, boolean inline) throws IOException {
    socket.setOOBInline(inline);
    end.sync();
    end.receive(socket, 40);
    end.sync();
    end.receive(socket, 60);
    if (inline) {
      end.note("urgent byte", socket.getInputStream().read());
    }
    end.receive(socket, 50);
    SocketScenarios.echo(end, socket);
  }

  /** The direction that carried the urgent byte stays on TCP; the other is free to use its ring. */
  private static void urgentFirst(End end) throws IOException {
    Socket socket = end.coldChannel().socket();
    if (end.isServer()) {
      socket.sendUrgentData(7);
      SocketScenarios.echo(end, end.warmUp(socket));
    } else {
      SocketScenarios.ask(end, end.warmUp(socket));
    }
  }
}
