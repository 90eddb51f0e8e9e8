package dev.shunt.core.shm.status;

import static dev.shunt.core.shm.status.StatusLayout.HEADER_SIZE;
import static dev.shunt.core.shm.status.StatusLayout.SLOT_SIZE;

import dev.shunt.core.Host;
import dev.shunt.core.TcpSocket;
import dev.shunt.core.os.Memory;
import dev.shunt.core.os.Probe;
import dev.shunt.core.os.Proc;
import dev.shunt.core.shm.pairing.MeetingPlace;
import dev.shunt.core.shm.pairing.TcpReason;
import dev.shunt.core.shm.waiting.WaitPolicy;
import dev.shunt.core.support.Log;
import dev.shunt.core.text.Text;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Publishes this process's connections for {@code shunt stat}, in a mapped file. Each TCP call
 * stores its counts there, so there is no system call. Nothing is unmapped while a connection is
 * listed, so a late store is harmless. Trouble, such as a full {@code shm-dir} or heap, costs only
 * the listing of the connections that open meanwhile.
 */
@SuppressWarnings("EnumOrdinal") // The layout fixes the order.
public final class StatusBoard {
  /** One connection's entry. It moves if the file is replaced. Under the board's monitor. */
  static final class Slot {
    private final TcpSocket socket;
    private final long number;
    private @Nullable TcpReason reason;

    /** 0 while it has no room. */
    private long address;

    private Slot(TcpSocket socket, long number, TcpReason reason) {
      this.socket = socket;
      this.number = number;
      this.reason = reason;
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
  private final Probe probe;
  private final MeetingPlace place;
  final WaitPolicy policy;
  private final Deque<Long> freeAddresses = new ArrayDeque<>();
  private final Set<Slot> listed = new HashSet<>();
  private final EndpointsText endpoints = new EndpointsText();

  /** A mapping lasts only while it is reachable. */
  private final List<Memory.Region> regions = new ArrayList<>();

  private @Nullable RandomAccessFile file;
  private boolean failed;
  private long nextCheck;
  private long header;
  private long size;
  private boolean nativeTransport;
  private long lastNumber;

  public StatusBoard(Host host, MeetingPlace place, WaitPolicy policy) {
    this.policy = policy;
    this.host = host;
    this.memory = host.memory();
    this.probe = new Probe(memory);
    this.place = place;
    this.nextCheck = host.nanoTime();
  }

  synchronized Slot list(TcpSocket socket, TcpReason reason) {
    Slot slot = new Slot(socket, ++lastNumber, reason);
    if (open()) {
      place(slot);
    }
    listed.add(slot);
    return slot;
  }

  /** Called once for each slot. */
  synchronized void unlist(Slot slot) {
    listed.remove(slot);
    slot.socket.sent.showAt(0, 0);
    slot.socket.received.showAt(0, 0);
    if (slot.address != 0) {
      freeAddresses.push(slot.address);
      put(slot.address + StatusLayout.NUMBER, 0);
      slot.address = 0;
    }
  }

  /** Unmaps the file, which has been closed, unless a connection still counts in it. */
  public synchronized void close() {
    if (listed.isEmpty()) {
      forgetFile();
      for (Memory.Region region : regions) {
        region.free();
      }
      regions.clear();
    }
  }

  /** A null reason means paired. */
  synchronized void showReason(Slot slot, @Nullable TcpReason reason) {
    slot.reason = reason;
    if (slot.address != 0) {
      put(slot.address + StatusLayout.REASON, reason == null ? 0 : 1 + reason.ordinal());
    }
  }

  /** Also brings the process's gains up to date. */
  synchronized void showUse(Slot slot, Hindrance hindrance) {
    if (slot.address != 0) {
      put(slot.address + StatusLayout.HINDRANCE, hindrance.ordinal());
      showGains();
    }
  }

  private void showGains() {
    put(header + StatusLayout.SAVED_NANOS, policy.savedNanos());
    put(header + StatusLayout.SPUN_NANOS, policy.spunNanos());
  }

  private void place(Slot slot) {
    if (freeAddresses.isEmpty() && !grow()) {
      return;
    }
    long at = freeAddresses.pop();
    TcpSocket socket = slot.socket;
    slot.address = at;
    socket.sent.showAt(at + StatusLayout.SENT_TCP, at + StatusLayout.SENT_RING);
    socket.received.showAt(at + StatusLayout.RECEIVED_TCP, at + StatusLayout.RECEIVED_RING);
    showReason(slot, slot.reason);
    put(at + StatusLayout.HINDRANCE, 0);
    int length = endpoints.spell(socket.local(), socket.peer());
    putText(at + StatusLayout.ENDPOINTS, endpoints.bytes, length);
    put(at + StatusLayout.NUMBER, slot.number);
  }

  /** Lists the process, even though it has no connection. Returns whether that worked. */
  public synchronized boolean open() {
    long now = host.nanoTime();
    if (now - nextCheck >= 0 && host.hasHeapToSpare()) {
      nextCheck = now + CHECK_NANOS;
      followFile();
    }
    return size > 0 || grow();
  }

  public synchronized void showNativeTransport() {
    nativeTransport = true;
    if (open()) {
      put(header + StatusLayout.NATIVE_TRANSPORT, 1);
    }
  }

  /** Starts anew if the file has been deleted or emptied. */
  private void followFile() {
    try {
      RandomAccessFile present = place.presenceFile();
      failed = false;
      if (present != file || present.length() < size) {
        forgetFile();
        file = present;
        for (Slot slot : listed) {
          place(slot);
        }
      }
    } catch (IOException | RuntimeException | OutOfMemoryError trouble) {
      fail(trouble);
    }
  }

  private void forgetFile() {
    file = null;
    size = 0;
    freeAddresses.clear();
    for (Slot slot : listed) {
      slot.address = 0;
      slot.socket.sent.showAt(0, 0);
      slot.socket.received.showAt(0, 0);
    }
  }

  private boolean grow() {
    RandomAccessFile file = this.file;
    if (failed || file == null || regions.size() >= MAX_REGIONS) {
      return false;
    }
    try {
      if (file.length() < size) {
        // It has been emptied, and a write would hide that from the next check.
        return false;
      }
      int growth = (int) Math.min(MAX_GROWTH, Math.max(PAGE, size));
      // Written, not sparse: on a full tmpfs the first touch would kill the process.
      file.seek(size);
      file.write(new byte[growth]);
      addRegion(memory.map(file.getChannel(), size, growth), growth);
      return true;
    } catch (IOException | RuntimeException | OutOfMemoryError trouble) {
      fail(trouble);
      return false;
    }
  }

  private void fail(Throwable trouble) {
    failed = true;
    host.log().log(Log.Level.DEBUG, "cannot publish status: " + Text.causeOf(trouble));
  }

  private void addRegion(Memory.Region region, int length) {
    regions.add(region);
    long start = region.address();
    if (size == 0) {
      header = start;
      put(start + StatusLayout.NATIVE_TRANSPORT, nativeTransport ? 1 : 0);
      showGains();
      put(start + StatusLayout.VERSION, StatusLayout.LAYOUT_VERSION);
      put(start + StatusLayout.PID, place.pid());
      putText(start + StatusLayout.NETWORK, StatusLayout.NETWORK_ROOM, Proc.networkNamespace());
      putText(start + StatusLayout.NAME, StatusLayout.NAME_ROOM, host.options().name);
      put(start + StatusLayout.MAGIC, StatusLayout.MAGIC_VALUE);
    }
    for (long offset = size == 0 ? HEADER_SIZE : 0; offset < length; offset += SLOT_SIZE) {
      freeAddresses.add(start + offset);
    }
    size += length;
  }

  private void putText(long address, int room, String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    putText(address, bytes, Math.min(bytes.length, room - Long.BYTES));
  }

  private void putText(long address, byte[] bytes, int length) {
    try {
      memory.putLong(address, length);
      memory.copyFromArray(bytes, 0, address + Long.BYTES, length);
      probe.require(address);
    } catch (InternalError truncated) {
      // As in put().
    }
  }

  private void put(long address, long value) {
    try {
      memory.putLongRelease(address, value);
      probe.require(address);
    } catch (InternalError truncated) {
      // The next check of the file finds it too short.
    }
  }
}
