package jdk.internal.misc;

import java.nio.ByteBuffer;

public final class Unsafe {
  public static native Unsafe getUnsafe();

  public native long objectFieldOffset(Class<?> owner, String name);

  public native Object getReference(Object base, long offset);

  public native void ensureClassInitialized(Class<?> type);

  public native boolean shouldBeInitialized(Class<?> type);

  public native void putBooleanVolatile(Object base, long offset, boolean value);

  public native long allocateMemory(long size);

  public native void freeMemory(long address);

  public native int getInt(Object base, long offset);

  public native void putInt(Object base, long offset, int value);

  public native long getLong(Object base, long offset);

  public native void putLong(Object base, long offset, long value);

  public native long getLongVolatile(Object base, long offset);

  public native void putLongRelease(Object base, long offset, long value);

  public native boolean compareAndSetLong(Object base, long offset, long expected, long value);

  public native void copyMemory(long from, long to, long length);

  public native void copyMemory(Object fromBase, long from, Object toBase, long to, long length);

  public native void invokeCleaner(ByteBuffer buffer);
}
