package dev.shunt.core.shm.status;

/** An agent's status file: a header, then one slot for each open connection. Native byte order. */
final class StatusLayout {
  static final long MAGIC_VALUE = 0x54415453544e4853L; // "SHNTSTAT"
  static final long LAYOUT_VERSION = 2;

  /** The header takes the first slots' room. */
  static final int HEADER_SIZE = 512;

  static final int MAGIC = 0;
  static final int VERSION = 8;
  static final int PID = 16;
  static final int NATIVE_TRANSPORT = 24;

  /** In place of that flag, libshunt.so stores this. */
  static final long IS_LIBRARY = 2;

  static final int SAVED_NANOS = 32;
  static final int SPUN_NANOS = 40;

  /** Texts are a length in eight bytes, then UTF-8. */
  static final int NETWORK = 48;

  static final int NETWORK_ROOM = 64;
  static final int NAME = NETWORK + NETWORK_ROOM;
  static final int NAME_ROOM = HEADER_SIZE - NAME;

  static final int SLOT_SIZE = 256;

  /** The connection's number, stored last; 0 in a free slot. */
  static final int NUMBER = 0;

  /** 0 once paired, else 1 plus the reason's position. */
  static final int REASON = 8;

  static final int SENT_RING = 16;
  static final int SENT_TCP = 24;

  /** The local endpoint, a space, and the peer's. */
  static final int ENDPOINTS = 32;

  static final int ENDPOINTS_ROOM = 160;

  // On a line of their own, as the reader is often another thread than the writer.
  static final int RECEIVED_RING = 192;
  static final int RECEIVED_TCP = 200;

  /** The position of what keeps a paired connection on TCP, if anything does. */
  static final int HINDRANCE = 208;

  private StatusLayout() {}
}
