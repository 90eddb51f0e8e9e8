package dev.shunt.core.shm.memory;

import dev.shunt.core.options.Options;
import dev.shunt.core.os.Memory;
import dev.shunt.core.os.Probe;
import dev.shunt.core.os.Word;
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
public final class Segment {
  public static final int HEADER_SIZE = 4096;

  /** No answer yet. */
  public static final long SILENCE = 0;

  public static final long YES = 1;
  public static final long NO_ROOM = 2;
  public static final long GONE = 3;

  /** The joiner's connection has the offer's endpoints, but another stamp. */
  public static final long STRANGER = 4;

  private static final long MAGIC_VALUE = 0x474e4952544e4853L; // "SHNTRING"
  private static final long LAYOUT_VERSION = 2;

  // Every version keeps these three, so that any agent can sweep any other's offers.
  private static final int MAGIC = 0;
  private static final int VERSION = 8;
  private static final int OFFERER_ID = 16;

  private static final int OFFERER_BOOT = 24;
  private static final int OFFERED_RING = 32;
  private static final int CLAIM = 40;
  private static final int AGREED_RING = 48;
  private static final int JOINER_ANSWER = 56;
  private static final int OFFERER_ANSWER = 64;
  private static final int JOINER_PID = 72;
  private static final int OFFERER_PID = 80;
  private static final int OFFERER_STAMP = 88;
  private static final int GIVEN_BACK = 104;
  private static final int RING_CONTROLS = 256;

  private static final byte[] ZEROS = new byte[8192];

  /** What an offer says of itself. It never changes. */
  public static final class Offer {
    public final long offererId;

    /** Names the offerer's kernel, or is 0 if {@code /proc} does not. */
    public final long boot;

    public final int signedStamp;
    public final int ringBytes;
    public final boolean sameVersion;

    public Offer(long offererId, long boot, int signedStamp, int ringBytes, boolean sameVersion) {
      this.offererId = offererId;
      this.boot = boot;
      this.signedStamp = signedStamp;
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

  public static long size(int ringBytes) {
    return HEADER_SIZE + 2L * ringBytes;
  }

  /** Writes an offer into an empty file that nobody else can find yet. */
  public static Segment create(Memory memory, RandomAccessFile file, Offer offer)
      throws IOException {
    ByteBuffer header = ByteBuffer.allocate(HEADER_SIZE).order(ByteOrder.nativeOrder());
    header.putLong(MAGIC, MAGIC_VALUE).putLong(VERSION, LAYOUT_VERSION);
    header.putLong(OFFERER_ID, offer.offererId);
    header.putLong(OFFERER_BOOT, offer.boot).putLong(OFFERER_STAMP, offer.signedStamp);
    header.putLong(OFFERED_RING, offer.ringBytes);
    file.write(header.array());
    return new Segment(memory, file, offer.ringBytes, true);
  }

  /** Null if the file is no offer of any version. */
  public static @Nullable Offer readOffer(RandomAccessFile file) throws IOException {
    ByteBuffer header = ByteBuffer.allocate(RING_CONTROLS).order(ByteOrder.nativeOrder());
    if (file.read(header.array()) < OFFERER_BOOT || header.getLong(MAGIC) != MAGIC_VALUE) {
      return null;
    }
    long ringBytes = header.getLong(OFFERED_RING);
    boolean sameVersion = header.getLong(VERSION) == LAYOUT_VERSION;
    if (sameVersion && (!isRingSize(ringBytes) || file.length() < size((int) ringBytes))) {
      return null;
    }
    return new Offer(
        header.getLong(OFFERER_ID),
        header.getLong(OFFERER_BOOT),
        (int) header.getLong(OFFERER_STAMP),
        (int) ringBytes,
        sameVersion);
  }

  public static Segment open(Memory memory, RandomAccessFile file, Offer offer) throws IOException {
    return new Segment(memory, file, offer.ringBytes, false);
  }

  /** Takes the offer off the market, to join or to withdraw it. The one winner unlinks the file. */
  public boolean claim() {
    return isWhole() && memory.compareAndSetLong(base + CLAIM, 0, 1);
  }

  /** Writes every page: on a full tmpfs, the first touch of a sparse one would kill the process. */
  public void reserveRings(RandomAccessFile file, int agreedBytes) throws IOException {
    ringBytes = agreedBytes;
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

  /** Called by the offerer, once the joiner has answered yes. Fails if the word is damaged. */
  public boolean learnRingBytes() {
    long word = memory.getLong(base + AGREED_RING);
    long agreed = Word.unchecked(word);
    boolean sound = Word.isIntact(word) && isRingSize(agreed) && agreed <= offeredRingBytes;
    ringBytes = sound ? (int) agreed : 0;
    return sound;
  }

  public int ringBytes() {
    return ringBytes;
  }

  public boolean isOfferer() {
    return offerer;
  }

  /** Says yes. */
  public void accept(long pid) {
    memory.putLong(base + (offerer ? OFFERER_PID : JOINER_PID), pid);
    memory.putLongRelease(base + ownAnswer(), YES);
  }

  /** Says no. An end that has said yes gives the rings back instead, as the peer may have them. */
  public void refuse(long answer) {
    if (!isWhole()) {
      return;
    }
    if (memory.getLong(base + ownAnswer()) == YES) {
      giveBack();
      ring(true).retire();
      ring(false).retire();
    } else {
      memory.putLongRelease(base + ownAnswer(), answer);
    }
  }

  /** Valid after the peer's yes, and only a hint: 0 if the peer does not say. */
  public long peerPid() {
    return memory.getLong(base + (offerer ? JOINER_PID : OFFERER_PID));
  }

  public long peerAnswer() {
    return isWhole()
        ? memory.getLongVolatile(base + (offerer ? JOINER_ANSWER : OFFERER_ANSWER))
        : GONE;
  }

  /** Comes before the gates are retired, and tells the peer to let go of the segment too. */
  public void giveBack() {
    memory.putLongRelease(base + GIVEN_BACK, 1);
  }

  public boolean isGivenBack() {
    return memory.getLongVolatile(base + GIVEN_BACK) != 0;
  }

  public void mapPages() {
    ring(true).mapPages();
    ring(false).mapPages();
  }

  private int ownAnswer() {
    return offerer ? OFFERER_ANSWER : JOINER_ANSWER;
  }

  public Ring ring(boolean outbound) {
    long index = outbound == offerer ? 0 : 1;
    long control = base + RING_CONTROLS + index * Ring.CONTROL_SIZE;
    return new Ring(memory, control, base + HEADER_SIZE + index * ringBytes, ringBytes);
  }

  public void unmap() {
    if (isWhole()) {
      lease.drop();
    }
    mapping.free();
  }

  /** An offer has a name for a while, under which somebody may empty it. */
  private boolean isWhole() {
    try {
      new Probe(memory).require(base + MAGIC);
      return true;
    } catch (InternalError truncated) {
      return false;
    }
  }

  private static boolean isRingSize(long bytes) {
    return bytes >= Options.MIN_RING && bytes <= Options.MAX_RING && Long.bitCount(bytes) == 1;
  }
}
