package sun.nio.ch;

class SocketChannelImpl {}
