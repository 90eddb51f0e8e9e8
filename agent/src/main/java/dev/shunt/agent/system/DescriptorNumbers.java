package dev.shunt.agent.system;

import java.io.FileDescriptor;
import jdk.internal.misc.Unsafe;

/** Converts between the JDK's descriptors and the kernel's numbers. */
public final class DescriptorNumbers {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long NUMBER = UNSAFE.objectFieldOffset(FileDescriptor.class, "fd");

  private DescriptorNumbers() {}

  public static int of(FileDescriptor fd) {
    return UNSAFE.getInt(fd, NUMBER);
  }

  public static void set(FileDescriptor fd, int number) {
    UNSAFE.putInt(fd, NUMBER, number);
  }

  /** Lets the JDK's calls work on a descriptor that is not its own. Nothing closes it. */
  public static FileDescriptor standIn(int number) {
    FileDescriptor fd = new FileDescriptor();
    set(fd, number);
    return fd;
  }
}
