package dev.shunt.core;

import java.io.IOException;

/** The file of one {@code transferTo} call. */
public interface FileSource {
  /** Does the JDK's {@code sendfile}. Only the kernel calls this. */
  long sendTo(TcpSocket socket, long position, long length) throws IOException;

  /** Reads without moving the file's position. Returns the count, or a negative status. */
  int read(long position, long address, int length) throws IOException;

  /** The bytes before this position count as sent, although they were only {@link #read}. */
  default void noteSentUpTo(long position) throws IOException {}
}
