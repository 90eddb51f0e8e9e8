package sun.nio.ch;

class EPoll {
  static native int ctl(int epoll, int operation, int fd, int events);
}
