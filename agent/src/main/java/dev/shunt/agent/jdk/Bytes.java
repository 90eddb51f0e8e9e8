package dev.shunt.agent.jdk;

import java.util.Arrays;

/** Part of a class file that is being written, in its big-endian numbers. */
final class Bytes {
  private byte[] array;
  private int length;

  Bytes(int expectedLength) {
    array = new byte[expectedLength];
  }

  static int u2At(byte[] bytes, int at) {
    return (bytes[at] & 0xff) << 8 | (bytes[at + 1] & 0xff);
  }

  static int u4At(byte[] bytes, int at) {
    return u2At(bytes, at) << 16 | u2At(bytes, at + 2);
  }

  static void setU2(byte[] bytes, int at, int value) {
    if (value >>> 16 != 0) {
      throw new IllegalArgumentException("the class has grown too large");
    }
    bytes[at] = (byte) (value >> 8);
    bytes[at + 1] = (byte) value;
  }

  int length() {
    return length;
  }

  Bytes u1(int value) {
    int at = extend(1);
    array[at] = (byte) value;
    return this;
  }

  Bytes u2(int value) {
    int at = extend(2);
    setU2(array, at, value);
    return this;
  }

  Bytes u4(int value) {
    return u2(value >>> 16).u2(value & 0xffff);
  }

  Bytes copy(byte[] from, int start, int end) {
    int at = extend(end - start);
    System.arraycopy(from, start, array, at, end - start);
    return this;
  }

  Bytes copy(Bytes other) {
    return copy(other.array, 0, other.length);
  }

  byte[] toArray() {
    return Arrays.copyOf(array, length);
  }

  private int extend(int count) {
    if (length + count > array.length) {
      array = Arrays.copyOf(array, 2 * (length + count));
    }
    length += count;
    return length - count;
  }
}
