package dev.shunt.it.program;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Programs that are short of memory, or would be if the agent held on to theirs. */
public final class Shortage {
  private static Object[] ballast;

  private Shortage() {}

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "selectors" -> dropSelectors();
      case "pairing" -> pairWithAFullHeap();
      case "loading" -> loadWithAFullHeap(args[1]);
      case "direct" -> transferWithoutDirectMemory();
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  /** Prints how many selectors and attachments outlive a collection. */
  private static void dropSelectors() throws Exception {
    List<Reference<?>> dropped = new ArrayList<>();
    SocketChannel kept = Talk.bothEnds(Wire.WARM_UP_ROUNDS);
    register(kept, dropped).close();
    for (int i = 0; i < 3; i++) {
      register(Talk.bothEnds(Wire.WARM_UP_ROUNDS), dropped);
    }
    System.gc();
    System.out.println("alive " + dropped.stream().filter(it -> it.get() != null).count());
    kept.close();
  }

  private static Selector register(SocketChannel channel, List<Reference<?>> dropped)
      throws Exception {
    Selector selector = Selector.open();
    Object attachment = new Object();
    channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, attachment);
    selector.select(1);
    dropped.add(new WeakReference<>(selector));
    dropped.add(new WeakReference<>(attachment));
    return selector;
  }

  /** One connection gets busy while the heap is full, and a second one afterwards. */
  private static void pairWithAFullHeap() throws Exception {
    try (ServerSocketChannel listener = ServerSocketChannel.open().bind(Wire.loopback(0));
        SocketChannel writer = SocketChannel.open(listener.getLocalAddress());
        SocketChannel reader = listener.accept()) {
      ByteBuffer message = ByteBuffer.allocateDirect(1);
      for (int round = 0; round < 500; round++) {
        if (round == 20) {
          fillHeap();
        }
        writer.write(message.clear());
        reader.read(message.clear());
      }
      ballast = null;
    }
    System.gc();
    Talk.bothEnds(1000);
  }

  /** A socket class loads with too little room to rewrite it, and is then used. */
  private static void loadWithAFullHeap(String name) throws Exception {
    Class.forName("java.lang.String", false, null);
    fillHeap();
    for (boolean loaded = false; !loaded; ballast = (Object[]) ballast[0]) {
      try {
        loaded = Class.forName(name, false, null) != null;
      } catch (OutOfMemoryError notYet) {
        // The next round has a little more.
      }
    }
    ballast = null;
    System.gc();
    Talk.bothEnds(Wire.WARM_UP_ROUNDS);
    Talk.bothEnds(Wire.WARM_UP_ROUNDS);
  }

  private static void fillHeap() {
    for (int size = 1 << 16; size >= 16; size /= 4) {
      try {
        while (true) {
          Object[] more = new Object[size];
          more[0] = ballast;
          ballast = more;
        }
      } catch (OutOfMemoryError full) {
        // Smaller pieces may still fit.
      }
    }
  }

  private static void transferWithoutDirectMemory() throws Exception {
    Path path = Files.write(Path.of("file"), new byte[30_000]);
    try (SocketChannel channel = Talk.bothEnds(1);
        FileChannel file = FileChannel.open(path)) {
      System.out.println("sent " + file.transferTo(0, file.size(), channel));
    }
  }
}
