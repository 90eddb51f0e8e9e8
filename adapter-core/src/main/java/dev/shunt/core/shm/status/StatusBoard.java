package dev.shunt.core.shm.status;

import static dev.shunt.core.shm.status.StatusLayout.HEADER_SIZE;
import static dev.shunt.core.shm.status.StatusLayout.SLOT_SIZE;

import dev.shunt.core.Host;
import dev.shunt.core.Log;
import dev.shunt.core.Memory;
import dev.shunt.core.Proc;
import dev.shunt.core.Tally;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.Text;
import dev.shunt.core.shm.pairing.MeetingPlace;
import dev.shunt.core.shm.pairing.TcpReason;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Publishes this process's connections for {@code shunt stat}, in a mapped file. Each call stores
 * one counter there, so there is no thread and no system call. Nothing is ever unmapped, so a late
 * store is harmless. Trouble, such as a full or emptied {@code shm-dir}, costs only the listing of
 * the connections that are open by then.
 */
@SuppressWarnings("EnumOrdinal") // The layout fixes the order.
public final class StatusBoard {
  /** The room for one connection in one file. */
  static final class Slot {
    private final long address;
    private final @Nullable RandomAccessFile file;

    private Slot(long address, @Nullable RandomAccessFile file) {
      this.address = address;
      this.file = file;
    }
  }

  private static final int PAGE = 4096;
  private static final int MAX_GROWTH = 256 << 10;

  /** Bounds the mappings of a process whose file is deleted again and again. */
  private static final int MAX_REGIONS = 4096;

  /** The file is checked, or tried again, at most this often: connections must stay cheap. */
  private static final long CHECK_NANOS = 1_000_000_000;

  private final Host host;
  private final Memory memory;
  private final MeetingPlace place;
  private final Deque<Slot> freeSlots = new ArrayDeque<>();
  private final EndpointsText endpoints = new EndpointsText();

  /** A mapping lasts only while it is reachable. */
  private final List<Memory.Region> regions = new ArrayList<>();

  private @Nullable RandomAccessFile file;
  private boolean failed;
  private long nextCheck = System.nanoTime();
  private long header;
  private long size;
  private boolean nativeTransport;
  private long lastNumber;

  public StatusBoard(Host host, MeetingPlace place) {
    this.host = host;
    this.memory = host.memory();
    this.place = place;
  }

  /** Returns the connection's slot, or null if it cannot be listed. */
  synchronized @Nullable Slot list(TcpSocket socket, TcpReason reason) {
    if (!open() || (freeSlots.isEmpty() && !grow())) {
      return null;
    }
    Slot slot = freeSlots.pop();
    show(socket.sent, slot.address + StatusLayout.SENT_TCP, slot.address + StatusLayout.SENT_RING);
    show(
        socket.received,
        slot.address + StatusLayout.RECEIVED_TCP,
        slot.address + StatusLayout.RECEIVED_RING);
    showReason(slot, reason);
    int length = endpoints.spell(socket.local(), socket.peer());
    putText(slot.address + StatusLayout.ENDPOINTS, endpoints.bytes, length);
    memory.putLongRelease(slot.address + StatusLayout.NUMBER, ++lastNumber);
    return slot;
  }

  /** Called once for each slot that was listed. */
  synchronized void unlist(Slot slot) {
    if (slot.file == file) {
      memory.putLongRelease(slot.address + StatusLayout.NUMBER, 0);
      freeSlots.push(slot);
    }
  }

  /** A null reason means paired. */
  void showReason(Slot slot, @Nullable TcpReason reason) {
    memory.putLong(slot.address + StatusLayout.REASON, reason == null ? 0 : 1 + reason.ordinal());
  }

  private void show(Tally tally, long tcpAddress, long ringAddress) {
    memory.putLong(tcpAddress, 0);
    memory.putLong(ringAddress, 0);
    tally.showAt(tcpAddress, ringAddress);
  }

  /** Lists the process, even though it has no connection. Returns whether that worked. */
  public synchronized boolean open() {
    long now = System.nanoTime();
    if (now - nextCheck >= 0) {
      nextCheck = now + CHECK_NANOS;
      followFile();
    }
    return size > 0 || grow();
  }

  public synchronized void showNativeTransport() {
    nativeTransport = true;
    if (open()) {
      memory.putLong(header + StatusLayout.NATIVE_TRANSPORT, 1);
    }
  }

  /** Starts afresh if the file has been deleted. */
  private void followFile() {
    try {
      RandomAccessFile present = place.presenceFile();
      failed = false;
      if (present != file) {
        file = present;
        size = 0;
        freeSlots.clear();
      }
    } catch (IOException | RuntimeException trouble) {
      fail(trouble);
    }
  }

  private boolean grow() {
    RandomAccessFile file = this.file;
    if (failed || file == null || regions.size() >= MAX_REGIONS) {
      return false;
    }
    try {
      int growth = (int) Math.min(MAX_GROWTH, Math.max(PAGE, size));
      // Written, not sparse: on a full tmpfs the first touch would kill the process.
      file.seek(size);
      file.write(new byte[growth]);
      addRegion(memory.map(file.getChannel(), size, growth), growth);
      return true;
    } catch (IOException | RuntimeException trouble) {
      fail(trouble);
      return false;
    }
  }

  private void fail(Exception trouble) {
    failed = true;
    host.log().log(Log.Level.DEBUG, "cannot publish status: " + Text.causeOf(trouble));
  }

  private void addRegion(Memory.Region region, int length) {
    long start = region.address();
    if (size == 0) {
      header = start;
      memory.putLong(start + StatusLayout.NATIVE_TRANSPORT, nativeTransport ? 1 : 0);
      memory.putLong(start + StatusLayout.VERSION, StatusLayout.LAYOUT_VERSION);
      memory.putLong(start + StatusLayout.PID, place.pid());
      putText(start + StatusLayout.NETWORK, StatusLayout.NETWORK_ROOM, Proc.networkNamespace());
      putText(start + StatusLayout.NAME, StatusLayout.NAME_ROOM, host.options().name);
      memory.putLongRelease(start + StatusLayout.MAGIC, StatusLayout.MAGIC_VALUE);
    }
    for (long offset = size == 0 ? HEADER_SIZE : 0; offset < length; offset += SLOT_SIZE) {
      freeSlots.add(new Slot(start + offset, file));
    }
    regions.add(region);
    size += length;
  }

  private void putText(long address, int room, String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    putText(address, bytes, Math.min(bytes.length, room - Long.BYTES));
  }

  private void putText(long address, byte[] bytes, int length) {
    memory.putLong(address, length);
    memory.copyFromArray(bytes, 0, address + Long.BYTES, length);
  }
}
