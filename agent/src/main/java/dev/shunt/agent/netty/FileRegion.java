package dev.shunt.agent.netty;

import dev.shunt.core.FileSource;
import dev.shunt.core.TcpSocket;
import java.io.FileDescriptor;
import java.io.IOException;
import jdk.internal.misc.Unsafe;
import sun.nio.ch.ShuntJdk;

/** A {@code DefaultFileRegion} that is being sent. */
final class FileRegion implements FileSource {
  private final NettySocket socket;
  private final Object region;
  private final long start;

  FileRegion(NettySocket socket, Object region, long start) {
    this.socket = socket;
    this.region = region;
    this.start = start;
  }

  /** The native method also moves the region's own count on, from the offset that it is given. */
  @Override
  public long sendTo(TcpSocket to, long position, long length) throws IOException {
    return socket.orWouldBlock(
        (Long) socket.natives.call("sendFile", to.number, region, start, position - start, length));
  }

  /** Through the two fields that the native method reads. */
  @Override
  public int read(long position, long address, int length) throws IOException {
    FileDescriptor file = (FileDescriptor) fieldOf(fieldOf(region, "file"), "fd");
    return ShuntJdk.readFile(file, position, address, length);
  }

  @Override
  public void noteSentUpTo(long position) throws IOException {
    Unsafe.getUnsafe().putLong(region, offsetOf(region, "transferred"), position - start);
  }

  private static Object fieldOf(Object owner, String name) throws IOException {
    return Unsafe.getUnsafe().getReference(owner, offsetOf(owner, name));
  }

  private static long offsetOf(Object owner, String name) throws IOException {
    for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
      try {
        return Unsafe.getUnsafe().objectFieldOffset(type, name);
      } catch (InternalError inherited) {
        // A superclass may have it.
      }
    }
    throw new IOException(owner.getClass().getName() + " has no field " + name);
  }
}
