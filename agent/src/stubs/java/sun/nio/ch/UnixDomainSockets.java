package sun.nio.ch;

import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.file.Path;

class UnixDomainSockets {
  static native FileDescriptor socket() throws IOException;

  static native int connect(FileDescriptor fd, Path path) throws IOException;
}
