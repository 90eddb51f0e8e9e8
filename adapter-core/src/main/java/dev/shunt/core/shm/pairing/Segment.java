package dev.shunt.core.shm.pairing;

import dev.shunt.core.Memory;
import dev.shunt.core.Word;
import dev.shunt.core.options.Options;
import dev.shunt.core.shm.ring.Ring;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The mapped file that the two ends of a connection share: one page of header, then a ring for each
 * direction. An offer has only its header; the end that joins reserves the rings.
 */
final class Segment {
  static final int HEADER_SIZE = 4096;

  /** No answer yet. */
  static final long SILENCE = 0;

  static final long YES = 1;
  static final long NO_ROOM = 2;
  static final long GONE = 3;

  private static final long MAGIC_VALUE = 0x474e4952544e4853L; // "SHNTRING"
  private static final long LAYOUT_VERSION = 1;

  // Every version keeps these three, so that any agent can sweep any other's offers.
  private static final int MAGIC = 0;
  private static final int VERSION = 8;
  private static final int OFFERER_ID = 16;

  private static final int OFFERER_IS_LOW_END = 24;
  private static final int OFFERED_RING = 32;
  private static final int CLAIM = 40;
  private static final int AGREED_RING = 48;
  private static final int JOINER_ANSWER = 56;
  private static final int OFFERER_ANSWER = 64;
  private static final int JOINER_PID = 72;
  private static final int OFFERER_PID = 80;
  private static final int RING_CONTROLS = 256;

  private static final byte[] ZEROS = new byte[8192];

  /** What an offer says of itself. It never changes. */
  static final class Offer {
    final long offererId;
    final boolean fromLowEnd;
    final int ringBytes;
    final boolean sameVersion;

    Offer(long offererId, boolean fromLowEnd, int ringBytes, boolean sameVersion) {
      this.offererId = offererId;
      this.fromLowEnd = fromLowEnd;
      this.ringBytes = ringBytes;
      this.sameVersion = sameVersion;
    }
  }

  final Lease lease;

  /** What this process's budget has been charged for it. */
  long chargedBytes;

  /** The size of each ring, once it is agreed. */
  int ringBytes;

  /** How many connections in a row have had it to no purpose. */
  int fruitlessLeases;

  /** When it last became a spare. */
  long spareSince;

  private final Memory memory;
  private final Memory.Region mapping;
  private final long base;
  private final int offeredRingBytes;
  private boolean offerer;

  private Segment(Memory memory, RandomAccessFile file, int ringBytes, boolean offerer)
      throws IOException {
    this.memory = memory;
    this.mapping = memory.map(file.getChannel(), 0, size(ringBytes));
    this.base = mapping.address();
    this.lease = new Lease(memory, base);
    this.offeredRingBytes = ringBytes;
    this.offerer = offerer;
  }

  static long size(int ringBytes) {
    return HEADER_SIZE + 2L * ringBytes;
  }

  /** Writes an offer into an empty file that nobody else can find yet. */
  static Segment create(Memory memory, RandomAccessFile file, Offer offer) throws IOException {
    ByteBuffer header = ByteBuffer.allocate(HEADER_SIZE).order(ByteOrder.nativeOrder());
    header.putLong(MAGIC, MAGIC_VALUE).putLong(VERSION, LAYOUT_VERSION);
    header.putLong(OFFERER_ID, offer.offererId);
    header.putLong(OFFERER_IS_LOW_END, offer.fromLowEnd ? 1 : 0);
    header.putLong(OFFERED_RING, offer.ringBytes).putLong(Lease.OFFERER_LENDS, 1);
    file.write(header.array());
    return new Segment(memory, file, offer.ringBytes, true);
  }

  /** Null if the file is no offer of any version. */
  static @Nullable Offer readOffer(RandomAccessFile file) throws IOException {
    ByteBuffer header = ByteBuffer.allocate(CLAIM).order(ByteOrder.nativeOrder());
    if (file.read(header.array()) < CLAIM || header.getLong(MAGIC) != MAGIC_VALUE) {
      return null;
    }
    long ringBytes = header.getLong(OFFERED_RING);
    boolean sameVersion = header.getLong(VERSION) == LAYOUT_VERSION;
    if (sameVersion && (!isRingSize(ringBytes) || file.length() < size((int) ringBytes))) {
      return null;
    }
    boolean fromLowEnd = header.getLong(OFFERER_IS_LOW_END) != 0;
    return new Offer(header.getLong(OFFERER_ID), fromLowEnd, (int) ringBytes, sameVersion);
  }

  static Segment open(Memory memory, RandomAccessFile file, Offer offer) throws IOException {
    return new Segment(memory, file, offer.ringBytes, false);
  }

  /** Takes the offer off the market, to join or to withdraw it. The one winner unlinks the file. */
  boolean claim() {
    return memory.compareAndSetLong(base + CLAIM, 0, 1);
  }

  /** Writes every page: on a full tmpfs, the first touch of a sparse one would kill the process. */
  void reserveRings(RandomAccessFile file) throws IOException {
    file.seek(HEADER_SIZE);
    for (long left = 2L * ringBytes; left > 0; left -= ZEROS.length) {
      file.write(ZEROS, 0, (int) Math.min(left, ZEROS.length));
    }
    memory.putLong(base + AGREED_RING, Word.of(ringBytes));
    ring(true).initialise();
    ring(false).initialise();
    lease.begin();
  }

  /**
   * Ends this end's use, and returns whether another connection may follow. The last to leave
   * wipes.
   */
  boolean leave() {
    if (lease.leaveFirst()) {
      return true;
    }
    if (!lease.isLeftByPeer()) {
      return false;
    }
    ring(true).wipe();
    ring(false).wipe();
    memory.putLong(base + JOINER_ANSWER, SILENCE);
    memory.putLong(base + OFFERER_ANSWER, SILENCE);
    return lease.leaveLast();
  }

  /** For a later connection, whose dialling end is the offerer. */
  void takeRole(boolean offerer) {
    this.offerer = offerer;
  }

  /** Called by the offerer, once the joiner has answered yes. */
  void learnRingBytes() throws IOException {
    long agreed = Word.value(memory.getLong(base + AGREED_RING));
    if (!isRingSize(agreed) || agreed > offeredRingBytes) {
      throw Word.damaged();
    }
    ringBytes = (int) agreed;
  }

  boolean isOfferer() {
    return offerer;
  }

  void answer(long answer) {
    memory.putLongRelease(base + (offerer ? OFFERER_ANSWER : JOINER_ANSWER), answer);
  }

  /** Comes before this end's yes. */
  void showPid(long pid) {
    memory.putLong(base + (offerer ? OFFERER_PID : JOINER_PID), pid);
  }

  /** Valid after the peer's yes, and only a hint: 0 if the peer does not say. */
  long peerPid() {
    return memory.getLong(base + (offerer ? JOINER_PID : OFFERER_PID));
  }

  long peerAnswer() {
    return memory.getLongVolatile(base + (offerer ? JOINER_ANSWER : OFFERER_ANSWER));
  }

  Ring ring(boolean outbound) {
    long index = outbound == offerer ? 0 : 1;
    long control = base + RING_CONTROLS + index * Ring.CONTROL_SIZE;
    return new Ring(memory, control, base + HEADER_SIZE + index * ringBytes, ringBytes);
  }

  void unmap() {
    lease.drop();
    mapping.free();
  }

  private static boolean isRingSize(long bytes) {
    return bytes >= Options.MIN_RING && bytes <= Options.MAX_RING && Long.bitCount(bytes) == 1;
  }
}
