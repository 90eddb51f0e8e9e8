package sun.nio.ch;

import java.io.FileDescriptor;

interface SelChImpl {
  FileDescriptor getFD();

  int getFDVal();
}
